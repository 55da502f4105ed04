package dev.platen.renderer.source.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.io.MoreFiles;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.renderer.config.HelmSettings;
import dev.platen.renderer.config.RepoFiles;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A release's values, weakest first: value files, inline values, parameters. */
final class Values {

    private static final Pattern URL = Pattern.compile("^[A-Za-z][A-Za-z0-9+.-]*://");

    private final Inputs inputs;
    private final Context context;
    private final Entry chart;
    private final Set<Entry> files = new LinkedHashSet<>();
    private final Map<String, Entry> fileParameters = new LinkedHashMap<>();
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private final Optional<String> inline;

    private Values(Entry chart, HelmSettings settings, Inputs inputs, Context context) {
        this.chart = chart;
        this.inputs = inputs;
        this.context = context;
        this.inline = settings.valuesObject().map(Yaml::write).or(settings::values);
    }

    static Values resolve(Entry chart, HelmSettings settings, Inputs inputs, Context context) {
        var values = new Values(chart, settings, inputs, context);
        values.addFiles(settings.valueFiles(), settings.ignoreMissingValueFiles());
        for (HelmSettings.Parameter parameter : settings.parameters()) {
            values.parameters.put(
                    (parameter.forceString() ? "--set-string=" : "--set=") + parameter.name(),
                    escapeCommas(context.expand(parameter.value().orElse(""))));
        }
        for (HelmSettings.FileParameter parameter : settings.fileParameters()) {
            String path = values.locate("helm.fileParameters", parameter.path());
            values.fileParameters.put(
                    parameter.name(),
                    inputs.addFile(path).orElseThrow(() -> Fault.user("helm.fileParameters: %s does not exist", path)));
        }
        return values;
    }

    List<String> flags(Workspace workspace) throws IOException {
        List<String> flags = new ArrayList<>();
        for (Entry file : files) {
            Path copy = workspace.folder().resolve(file.path());
            MoreFiles.createParentDirectories(copy);
            flags.add(valuesFlag(Files.write(copy, inputs.read(file))));
        }
        if (inline.isPresent()) {
            flags.add(valuesFlag(workspace.file("inline-values", inline.get().getBytes(UTF_8))));
        }
        parameters.forEach((flag, value) -> flags.add(flag + "=" + value));
        for (var parameter : fileParameters.entrySet()) {
            Path copy = workspace.file("parameter", inputs.read(parameter.getValue()));
            flags.add("--set-file=" + parameter.getKey() + "=" + escapeCommas(copy.toString()));
        }
        return flags;
    }

    /** A file that is named outright keeps that place, even if a glob before it matches. A repeat keeps its first. */
    private void addFiles(List<String> entries, boolean ignoreMissing) {
        List<String> paths =
                entries.stream().map(entry -> locate("helm.valueFiles", entry)).toList();
        for (String path : paths) {
            boolean pattern = CharMatcher.anyOf("*?[").matchesAnyOf(path);
            List<String> matches = pattern
                    ? inputs.glob(path)
                    : inputs.addFile(path).map(file -> path).stream().toList();
            if (matches.isEmpty() && !ignoreMissing) {
                throw Fault.user(
                        "helm.valueFiles: %s %s; set helm.ignoreMissingValueFiles if that is fine",
                        path, pattern ? "matches no file" : "does not exist");
            }
            matches.stream()
                    .filter(match -> !pattern || !paths.contains(match))
                    .forEach(match -> inputs.addFile(match).ifPresent(files::add));
        }
    }

    private String locate(String field, String entry) {
        String path = context.expand(entry);
        if (URL.matcher(path).find()) {
            throw Fault.user("%s: %s is a URL, and this release reads only the repo", field, entry);
        }
        return Fault.at(field, () -> RepoFiles.resolve(chart.path(), path));
    }

    /** Helm reads the flag as CSV: unquoted, a comma in a file's name would start the name of any other file. */
    private static String valuesFlag(Path file) {
        return "--values=\"" + file.toString().replace("\"", "\"\"") + "\"";
    }

    private static String escapeCommas(String value) {
        boolean list = value.startsWith("{") && value.endsWith("}");
        return list ? value : value.replaceAll("(?<!\\\\),", "\\\\,");
    }
}
