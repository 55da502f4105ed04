package dev.platen.renderer.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Helm opens whatever a {@code values.schema.json} refers to: a URL, or any file of the machine. */
public final class SchemaReferences {

    private static final String SCHEMA = "values.schema.json";
    private static final Pattern STANDARD = Pattern.compile("https?://json-schema\\.org/.*|urn:.*");

    private SchemaReferences() {}

    /** Fails if a schema of the chart or of any subchart refers to another document. */
    public static void refuseOutside(Path chart) throws IOException {
        try (Stream<Path> files = Files.walk(chart, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String name = chart.relativize(file).toString();
                if (name.equals(SCHEMA) || name.startsWith("charts/")) {
                    try (InputStream content = Files.newInputStream(file)) {
                        check(name, content);
                    }
                }
            }
        } catch (UncheckedIOException e) {
            throw Fault.user("the chart's symlinks form a loop");
        }
    }

    private static void check(String name, InputStream content) throws IOException {
        if (name.equals(SCHEMA) || name.endsWith("/" + SCHEMA)) {
            String text = Yaml.text(name, content.readAllBytes());
            Json.tryRead(text.getBytes(UTF_8), JsonNode.class).ifPresent(schema -> check(name, schema));
        } else if (name.matches("(.*/)?charts/[^/]*\\.tgz")) {
            try {
                var archive = new TarArchiveInputStream(new GZIPInputStream(content));
                for (var entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
                    check(name + "/" + entry.getName(), archive);
                }
            } catch (IOException e) {
                throw Fault.user("%s is not a chart archive: %s", name, e.getMessage());
            }
        }
    }

    private static void check(String name, JsonNode schema) {
        List<String> own = schema.findValuesAsText("$id");
        for (String keyword : List.of("$ref", "$dynamicRef", "$recursiveRef", "$schema")) {
            for (JsonNode reference : schema.findValues(keyword)) {
                String document = reference.asText().replaceFirst("(?s)#.*", "");
                if (!document.isEmpty()
                        && !own.contains(document)
                        && !STANDARD.matcher(document).matches()) {
                    throw Fault.user(
                            "%s: %s leads out of the schema, to %s; inline it, or set helm.skipSchemaValidation",
                            name, keyword, document);
                }
            }
        }
    }
}
