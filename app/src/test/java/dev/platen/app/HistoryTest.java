package dev.platen.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.platen.core.manifest.Manifests;
import dev.platen.core.record.AppMetadata;
import dev.platen.core.testing.Shell;
import dev.platen.core.testing.TestRepo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random histories of edits, against the tools themselves run on a full checkout. */
class HistoryTest {

    private static final int STEPS = Integer.getInteger("platen.test.steps", 25);
    private static final List<String> ENVIRONMENTS = List.of("staging", "prod");
    private static final List<String> SOURCES = List.of(
            "{path: chart, helm: {valueFiles: ['/values/${PLATEN_ENV}.yaml'], ignoreMissingValueFiles: true}}",
            "{path: 'overlays/${PLATEN_ENV}'}",
            "{path: plain}");

    private Rig rig;
    private Random random;
    private final Map<String, Integer> apps = new TreeMap<>();
    private final Map<String, Map<String, Integer>> appsByCommit = new LinkedHashMap<>();
    private final Set<String> foreign = new TreeSet<>();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void thePublishedTreeAlwaysEqualsAFreshRender(long seed, @TempDir Path temp) throws IOException {
        rig = new Rig(temp);
        random = new Random(seed);
        createSource();
        List<Rig.Ready> late = new ArrayList<>();
        for (int step = 0; step < STEPS; step++) {
            if (random.nextInt(6) == 0) {
                rig.restart();
            }
            edit();
            Rig.Ready ready = commitAndPrepare();
            if (random.nextInt(6) == 0) {
                late.add(ready);
                continue;
            }
            if (random.nextInt(6) == 0) {
                String file = "by-hand-" + step;
                rig.target.push("prod", clone -> clone.write(file, "theirs"));
                foreign.add(file);
            }
            assertThat(rig.publish(ready).needsRetry()).isFalse();
            late.forEach(rig::publish);
            late.clear();
            assertFresh("seed %d, step %d".formatted(seed, step));
        }
        assertProvable();
    }

    private void createSource() {
        rig.source
                .chart("chart")
                .write("base/kustomization.yaml", "resources: [map.yaml]")
                .write("base/map.yaml", map("base"))
                .write("plain/a.yaml", map("a"));
        ENVIRONMENTS.forEach(
                name -> rig.source.write("overlays/" + name + "/kustomization.yaml", "resources: [../../base]\n"));
        IntStream.range(0, SOURCES.size()).forEach(kind -> apps.put("app" + kind, kind));
    }

    /** Few values, so that edits often bring back an earlier state. */
    private void edit() {
        TestRepo repo = rig.source;
        String environment = ENVIRONMENTS.get(random.nextInt(2));
        switch (random.nextInt(12)) {
            case 0 -> repo.write("values/" + environment + ".yaml", "value: " + random.nextInt(2));
            case 1 -> repo.delete("values/" + environment + ".yaml");
            case 2 -> repo.write("chart/values.yaml", "value: default # " + random.nextInt(2));
            case 3 -> repo.write("base/map.yaml", map("base"));
            case 4 ->
                repo.write(
                        "overlays/" + environment + "/kustomization.yaml",
                        "resources: [../../base] # " + random.nextInt(2));
            case 5 ->
                repo.write(
                        "overlays/" + environment + "/kustomization.yaml",
                        "resources: [../../base]\nnamePrefix: p" + random.nextInt(2));
            case 6 -> repo.write("plain/b.yaml", random.nextBoolean() ? map("b") : "# nothing\n");
            case 7 -> repo.write("README.md", "words " + random.nextInt());
            case 8 -> apps.put("app" + random.nextInt(5), random.nextInt(SOURCES.size()));
            case 9 -> apps.remove("app" + (1 + random.nextInt(4)));
            default -> revert();
        }
    }

    private void revert() {
        List<String> commits = List.copyOf(appsByCommit.keySet());
        if (!commits.isEmpty()) {
            String commit = commits.get(Math.max(0, commits.size() - 2 - random.nextInt(2)));
            rig.source.git("read-tree", "--reset", "-u", commit);
            apps.clear();
            apps.putAll(appsByCommit.get(commit));
        }
    }

    private String map(String name) {
        return TestRepo.configMap(name, "" + random.nextInt(2));
    }

    private Rig.Ready commitAndPrepare() {
        rig.source.write(
                "platen.yaml",
                apps.entrySet().stream()
                        .map(app -> "  - {name: %s, source: %s}\n".formatted(app.getKey(), SOURCES.get(app.getValue())))
                        .collect(joining(
                                "",
                                "version: 1\nenvironments: {staging: {branch: staging}, prod: {branch: prod}}\napps:\n",
                                "")));
        Rig.Ready ready = rig.prepare();
        appsByCommit.put(rig.source.head("main"), Map.copyOf(apps));
        return ready;
    }

    private void assertFresh(String where) {
        for (String environment : ENVIRONMENTS) {
            Map<String, String> expected = new TreeMap<>();
            apps.forEach((name, kind) -> Manifests.read(
                            "tool", freshRender(name, kind, environment).getBytes(UTF_8))
                    .forEach(resource ->
                            expected.put(name + "/" + resource.id("").fileName(), resource.text())));
            if (environment.equals("prod")) {
                foreign.forEach(file -> expected.put(file, "theirs"));
            }
            Map<String, String> published = rig.target.files(environment).stream()
                    .filter(file -> !file.endsWith(AppMetadata.FILE))
                    .collect(toMap(file -> file, file -> rig.target.read(environment, file)));
            assertThat(published).as(where).isEqualTo(expected);
            assertThat(rig.target.drySha(environment)).as(where).isEqualTo(rig.source.head("main"));
        }
        assertThat(rig.plan().tasks()).as(where + ": work left over").isEmpty();
    }

    private String freshRender(String name, int kind, String environment) {
        Path root = rig.source.root();
        String values = "values/" + environment + ".yaml";
        return switch (kind) {
            case 0 ->
                Shell.run(
                        root,
                        Shell.tool("helm"),
                        "template",
                        name,
                        "chart",
                        "-f",
                        Files.exists(root.resolve(values)) ? values : "/dev/null");
            case 1 -> Shell.run(root, Shell.tool("kustomize"), "build", "overlays/" + environment);
            default -> Shell.run(root, "sh", "-c", "for f in plain/*; do echo ---; cat $f; done");
        };
    }

    /** Staging has only Platen's commits, so the topics must give their very ids. Prod has other people's too. */
    private void assertProvable() throws IOException {
        TestRepo rebuilt = rig.rebuild(Assertions::fail);
        assertThat(rebuilt.git("rev-list", "staging"))
                .hasSizeGreaterThan(3 * 41)
                .isEqualTo(rig.target.git("rev-list", "staging"));
        assertThat(rebuilt.git("ls-tree", "prod").lines())
                .containsExactlyElementsOf(rig.target
                        .git("ls-tree", "prod")
                        .lines()
                        .filter(entry -> !entry.contains("by-hand"))
                        .toList());
        ENVIRONMENTS.forEach(branch -> assertThat(rebuilt.drySha(branch)).isEqualTo(rig.target.drySha(branch)));
        assertThat(rig.verify(false)).singleElement().asString().startsWith("verified");
    }
}
