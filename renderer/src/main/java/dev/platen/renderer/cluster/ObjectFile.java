package dev.platen.renderer.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.manifest.Manifests;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.manifest.YamlNode;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The objects in a YAML or JSON file, and the documents that are none. */
public record ObjectFile(List<Declared> objects, List<Unread> unread) {

    /** At the start of a line, or in a flow mapping. */
    private static final Pattern KEY = Pattern.compile("(?m)(?:^|[{,]\\s*+)[\"']?(kind|metadata)[\"']?:");

    /** A broken manifest, or else other data, such as a chart's values. */
    public record Unread(String text, Fault fault, boolean isManifest) {
        public boolean isTemplate() {
            return text.contains("{{");
        }
    }

    public static ObjectFile read(String path, byte[] content) {
        var file = new ObjectFile(new ArrayList<>(), new ArrayList<>());
        String text = Yaml.text(path, content);
        if (path.endsWith(".json")) {
            file.add(
                    text,
                    () -> YamlNode.of(Json.parse(path, text), new YamlNode.Place(path, 0)),
                    value -> Manifests.of(value, path));
        } else {
            Yaml.split(path, text)
                    .forEach(document -> file.add(document.text(), document::parse, any -> Manifests.read(document)));
        }
        return file;
    }

    private void add(String text, Supplier<YamlNode> parser, Function<JsonNode, List<Resource>> resources) {
        YamlNode node;
        try {
            node = parser.get();
        } catch (Fault unparsed) {
            long keys = KEY.matcher(text)
                    .results()
                    .map(key -> key.group(1))
                    .distinct()
                    .count();
            unread.add(new Unread(text, unparsed, keys == 2));
            return;
        }
        JsonNode value = node.json();
        try {
            resources
                    .apply(value)
                    .forEach(resource -> objects.add(
                            value.has("items")
                                    ? Declared.of(resource, resource.origin())
                                    : new Declared(resource, node)));
        } catch (Fault invalid) {
            boolean isList = value.path("kind").asText().endsWith("List");
            unread.add(new Unread(text, invalid, isList || (value.has("kind") && value.has("metadata"))));
        }
    }
}
