package dev.platen.renderer.source.kustomize;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.platen.core.git.GitTree;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.manifest.YamlNode;
import dev.platen.core.manifest.YamlNode.Mapping;
import dev.platen.core.manifest.YamlNode.Scalar;
import dev.platen.core.manifest.YamlNode.Sequence;
import dev.platen.core.record.Fault;
import dev.platen.renderer.config.Field;
import dev.platen.renderer.config.RepoFiles;
import dev.platen.renderer.source.Inputs;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that a kustomization reaches. One that is missing is left for Kustomize to report. */
final class Closure {

    /** Fields that name a file or another kustomization. Here and below, a dot leads into a mapping. */
    private static final List<String> RESOURCES = List.of("resources", "bases", "components");

    /** Fields that name the configuration of a built-in plugin, or hold it. */
    private static final List<String> PLUGINS = List.of("generators", "transformers", "validators");

    private static final List<String> FILES = List.of(
            "crds",
            "configurations",
            "openapi.path",
            "patches.path",
            "patchesJson6902.path",
            "patchesStrategicMerge",
            "replacements.path",
            "configMapGenerator.envs",
            "configMapGenerator.env",
            "secretGenerator.envs",
            "secretGenerator.env");

    /** Fields of the form {@code [KEY=]PATH}. */
    private static final List<String> KEYED_FILES = List.of("configMapGenerator.files", "secretGenerator.files");

    private static final List<String> PLUGIN_FILES =
            List.of("path", "paths", "envs", "env", "replacements.path", "targetFilePath");

    private static final Pattern REMOTE =
            Pattern.compile("(?i)^([a-z][a-z0-9+.-]*://|git::|[a-z0-9_.-]+@[a-z0-9.-]+[:/]|github\\.com[:/])");

    private final Inputs inputs;
    private final Set<Visit> visited = new HashSet<>();

    /**
     * A kustomization, and how it is read.
     *
     * @param pluginsOf present if its resources configure plugins: their paths start from the kustomization that runs them
     */
    private record Visit(Entry folder, Optional<Entry> pluginsOf) {}

    Closure(Inputs inputs) {
        this.inputs = inputs;
    }

    /** Returns the kustomization's own file. */
    Optional<Entry> addKustomization(Entry folder) {
        return visit(new Visit(folder, Optional.empty()));
    }

    /** Returns whether it exists. */
    boolean addResource(Entry from, String path, String origin) {
        return addResource(new Visit(from, Optional.empty()), path, origin);
    }

    void addFile(Entry from, String path, String origin) {
        locate(from, path, origin).filter(Entry::isFile).ifPresent(inputs::addAll);
    }

    @CanIgnoreReturnValue
    private Optional<Entry> visit(Visit visit) {
        Entry folder = visit.folder();
        inputs.addEmpty(folder);
        List<Entry> files = KustomizeSource.FILE_NAMES.stream()
                .flatMap(name -> inputs.addFile(GitTree.join(folder.path(), name)).stream())
                .toList();
        if (visited.add(visit)) {
            for (Entry file : files) {
                Yaml.readAll(file.path(), inputs.read(file)).forEach(kustomization -> follow(visit, kustomization));
            }
        }
        return files.stream().findFirst();
    }

    private void follow(Visit visit, YamlNode kustomization) {
        Entry folder = visit.folder();
        Field.root(kustomization).entries();
        for (String field : List.of("helmCharts", "helmChartInflationGenerator")) {
            select(kustomization, field).findFirst().ifPresent(chart -> {
                throw Fault.user("%s: this release does not render %s", chart.at(), field);
            });
        }
        paths(kustomization, RESOURCES)
                .forEach(path -> addResource(visit, path.text(), path.at().toString()));
        addFiles(folder, kustomization, FILES, KEYED_FILES);
        for (Scalar plugin : paths(kustomization, PLUGINS)) {
            if (isInline(plugin)) {
                addPluginFiles(folder, plugin.at().toString(), plugin.text().getBytes(UTF_8));
            } else {
                addResource(
                        new Visit(folder, Optional.of(folder)),
                        plugin.text(),
                        plugin.at().toString());
            }
        }
    }

    @CanIgnoreReturnValue
    private boolean addResource(Visit from, String path, String origin) {
        Optional<Entry> found = locate(from.folder(), path, origin);
        found.ifPresent(entry -> {
            if (entry.isFolder()) {
                visit(new Visit(entry, from.pluginsOf()));
            } else {
                inputs.addAll(entry);
                from.pluginsOf().ifPresent(root -> addPluginFiles(root, entry.path(), inputs.read(entry)));
            }
        });
        return found.isPresent();
    }

    private void addPluginFiles(Entry root, String name, byte[] configurations) {
        Yaml.readAll(name, configurations).stream()
                .flatMap(document -> Stream.concat(Stream.of(document), select(document, "items")))
                .forEach(plugin -> addFiles(root, plugin, PLUGIN_FILES, List.of("files")));
    }

    private void addFiles(Entry root, YamlNode document, List<String> plain, List<String> keyed) {
        paths(document, plain).stream()
                .filter(path -> !isInline(path))
                .forEach(path -> addFile(root, path.text(), path.at().toString()));
        paths(document, keyed)
                .forEach(path -> addFile(
                        root,
                        path.text().substring(path.text().indexOf('=') + 1),
                        path.at().toString()));
    }

    private Optional<Entry> locate(Entry from, String path, String origin) {
        return Fault.at(origin, () -> {
            if (REMOTE.matcher(path).find()) {
                throw Fault.user("%s is remote, and this release reads only the repo", path);
            }
            if (path.startsWith("/")) {
                throw Fault.user("the path %s leaves the repo", path);
            }
            return inputs.find(RepoFiles.resolve(from.path(), path));
        });
    }

    private static boolean isInline(Scalar entry) {
        return entry.text().strip().contains("\n") || entry.text().strip().startsWith("{");
    }

    private static List<Scalar> paths(YamlNode document, List<String> fields) {
        return fields.stream()
                .flatMap(field -> select(document, field))
                .filter(node -> node instanceof Scalar scalar && !scalar.text().isEmpty())
                .map(Scalar.class::cast)
                .toList();
    }

    /** The values at {@code field}, through any lists on the way. Kustomize ignores the case of keys. */
    private static Stream<YamlNode> select(YamlNode node, String field) {
        if (node instanceof Sequence sequence) {
            return sequence.items().stream().flatMap(item -> select(item, field));
        }
        if (field.isEmpty() || !(node instanceof Mapping mapping)) {
            return field.isEmpty() && !node.isNull() ? Stream.of(node) : Stream.empty();
        }
        List<String> steps = Splitter.on('.').limit(2).splitToList(field);
        return mapping.entries().values().stream()
                .filter(entry -> entry.key().text().equalsIgnoreCase(steps.get(0)))
                .flatMap(entry -> select(entry.value(), steps.size() > 1 ? steps.get(1) : ""));
    }
}
