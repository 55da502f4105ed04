package dev.platen.renderer.source.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.platen.core.git.GitTree;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.renderer.config.Field;
import dev.platen.renderer.config.RepoFiles;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.tool.Tool;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A chart's folder, and the charts that it takes from elsewhere in the repo. */
record Chart(Entry folder, List<Dependency> dependencies) {

    private static final String LOCAL = "file://";

    record Dependency(String name, String version, Chart chart) {}

    /** Adds the whole chart, and each {@code file://} dependency, to the inputs. */
    static Chart read(Inputs inputs, Entry folder) {
        return read(inputs, folder, List.of());
    }

    private static Chart read(Inputs inputs, Entry folder, List<Entry> dependents) {
        if (dependents.contains(folder)) {
            throw Fault.user("the chart %s depends on itself", folder.path());
        }
        inputs.addAll(folder);
        List<Entry> chain =
                Stream.concat(dependents.stream(), Stream.of(folder)).toList();
        List<Dependency> dependencies = new ArrayList<>();
        for (Field declared : declarations(inputs, folder)) {
            String repository = text(declared, "repository");
            if (!repository.startsWith(LOCAL)) {
                continue;
            }
            String path = repository.substring(LOCAL.length());
            if (path.startsWith("/")) {
                throw declared.near("repository").error("the path %s leaves the repo", path);
            }
            // If it is missing, Helm takes a copy from charts/, or says that there is none.
            Fault.at(declared.node().at().toString(), () -> inputs.find(RepoFiles.resolve(folder.path(), path)))
                    .filter(Entry::isFolder)
                    .ifPresent(found -> dependencies.add(new Dependency(
                            text(declared, "name"), text(declared, "version"), read(inputs, found, chain))));
        }
        return new Chart(folder, dependencies);
    }

    private static List<Field> declarations(Inputs inputs, Entry folder) {
        return Stream.of("Chart.yaml", "requirements.yaml")
                .flatMap(name -> inputs.addFile(GitTree.join(folder.path(), name)).stream())
                .map(file -> Field.root(Yaml.read(file.path(), inputs.read(file)))
                        .entries()
                        .get("dependencies"))
                .filter(list -> list != null && !list.node().isNull())
                .flatMap(list -> list.items().stream())
                .toList();
    }

    private static String text(Field dependency, String key) {
        return Optional.ofNullable(dependency.entries().get(key))
                .map(Field::text)
                .orElse("");
    }

    /**
     * Packs each dependency into {@code charts/}, deepest first, in place of any copy that was committed there: Helm
     * would use a stale one without a word. A stand-in chart does the packing, so Helm checks the versions and leaves the
     * other dependencies alone.
     */
    void buildDependencies(Tool helm, Workspace workspace, Path root) throws IOException {
        Path charts = root.resolve(folder.path()).resolve("charts");
        List<Dependency> outside = new ArrayList<>();
        for (Dependency dependency : dependencies) {
            dependency.chart().buildDependencies(helm, workspace, root);
            if (!isIn(charts, root.resolve(dependency.chart().folder().path()))) {
                outside.add(dependency);
            }
        }
        if (outside.isEmpty()) {
            return;
        }
        Path standIn = workspace
                .file("Chart.yaml", standIn(outside, root).getBytes(UTF_8))
                .resolveSibling("");
        workspace.run(helm, standIn, List.of("dependency", "update", "--skip-refresh"));
        for (Path copy : MoreFiles.listFiles(Files.createDirectories(charts))) {
            if (outside.stream().anyMatch(dependency -> isCopyOf(dependency.name(), copy))) {
                MoreFiles.deleteRecursively(copy, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
        for (Path archive : MoreFiles.listFiles(standIn.resolve("charts"))) {
            Files.move(archive, charts.resolve(archive.getFileName()));
        }
    }

    private static String standIn(List<Dependency> dependencies, Path root) {
        ObjectNode chart = JsonNodeFactory.instance
                .objectNode()
                .put("apiVersion", "v2")
                .put("name", "stand-in")
                .put("version", "0.0.0");
        ArrayNode list = chart.putArray("dependencies");
        for (Dependency dependency : dependencies) {
            list.addObject()
                    .put("name", dependency.name())
                    .put("alias", "use" + list.size())
                    .put("version", dependency.version())
                    .put(
                            "repository",
                            LOCAL + root.resolve(dependency.chart().folder().path()));
        }
        return Yaml.write(chart);
    }

    /** Whether Helm finds {@code dependency} by itself: it lies in {@code charts/}, or is linked from there. */
    private static boolean isIn(Path charts, Path dependency) throws IOException {
        for (Path subchart : Files.isDirectory(charts) ? MoreFiles.listFiles(charts) : List.<Path>of()) {
            if (Files.exists(subchart) && Files.isSameFile(subchart, dependency)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isCopyOf(String name, Path file) {
        return file.getFileName().toString().matches(Pattern.quote(name) + "(-v?[0-9]+\\.[0-9]+.*\\.tgz)?");
    }
}
