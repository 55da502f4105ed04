package dev.platen.ingest.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.platen.core.record.Fault;
import java.util.Optional;
import java.util.stream.Stream;

/** Required parts of a payload, by JSON pointer. */
final class Fields {

    private Fields() {}

    static String text(JsonNode json, String pointer) {
        return firstText(json, pointer).orElseThrow(() -> Fault.user("the field %s is missing", pointer));
    }

    static Optional<String> firstText(JsonNode json, String... pointers) {
        return Stream.of(pointers)
                .map(pointer -> json.at(pointer).textValue())
                .filter(text -> !Strings.isNullOrEmpty(text))
                .findFirst();
    }

    static String sender(JsonNode json, String... pointers) {
        return firstText(json, pointers).orElse("unknown");
    }

    static Stream<JsonNode> each(JsonNode json, String pointer) {
        if (!json.at(pointer).isArray()) {
            throw Fault.user("the list %s is missing", pointer);
        }
        return json.at(pointer).valueStream();
    }
}
