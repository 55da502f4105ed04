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

/** The objects and the broken manifests in a YAML or JSON file. Other data, such as a chart's values, is neither. */
public record ObjectFile(List<Declared> objects, List<Broken> broken) {

    /** At the start of a line, or in a flow mapping. */
    private static final Pattern KEY = Pattern.compile("(?m)(?:^|[{,]\\s*+)[\"']?(kind|metadata)[\"']?:");

    public record Broken(String text, Fault fault) {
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
            if (KEY.matcher(text).results().map(key -> key.group(1)).distinct().count() == 2) {
                broken.add(new Broken(text, unparsed));
            }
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
            if (value.path("kind").asText().endsWith("List") || (value.has("kind") && value.has("metadata"))) {
                broken.add(new Broken(text, invalid));
            }
        }
    }
}
