package dev.platen.core.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Parsed YAML that remembers where each value stood and how it was spelt. Aliases and merge keys are resolved. */
public sealed interface YamlNode {

    /** For a value in a mapping, the line of its key. */
    Place at();

    /** The value as Kubernetes reads it. */
    JsonNode json();

    default boolean isNull() {
        return this instanceof Scalar scalar && scalar.json().isNull();
    }

    record Place(String file, int line) {
        @Override
        public String toString() {
            return file + ":" + line;
        }
    }

    /** A scalar whose {@code text} is still {@code 1.30} where its {@code json} is 1.3. */
    record Scalar(Place at, String text, JsonNode json) implements YamlNode {}

    record Sequence(Place at, List<YamlNode> items) implements YamlNode {
        @Override
        public JsonNode json() {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            items.forEach(item -> array.add(item.json()));
            return array;
        }
    }

    /** Entries in the file's order, by the text of their keys. */
    record Mapping(Place at, Map<String, Entry> entries) implements YamlNode {

        public Optional<YamlNode> get(String key) {
            return Optional.ofNullable(entries.get(key)).map(Entry::value);
        }

        @Override
        public JsonNode json() {
            ObjectNode object = JsonNodeFactory.instance.objectNode();
            entries.values()
                    .forEach(entry -> object.set(
                            entry.key().json().asText(), entry.value().json()));
            return object;
        }
    }

    record Entry(Scalar key, YamlNode value) {}
}
