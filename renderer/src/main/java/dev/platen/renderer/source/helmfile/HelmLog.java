package dev.platen.renderer.source.helmfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.platen.core.git.GitTree;
import dev.platen.core.record.Fault;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.remote.Reference;
import dev.platen.renderer.tool.Tool;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Stands in for Helm, and notes each chart that helmfile has it fetch. Platen then watches those charts, so a helmfile's
 * range or republished version is noticed like any other.
 */
final class HelmLog {

    private static final String SCRIPT = """
            #!/bin/sh
            for word; do
              case $word in template | pull | fetch) printf '%%s\\037' "$@" "%s" >>%s; break ;; esac
            done
            exec %s "$@"
            """;

    private static final String END = "\u001e";
    private static final int MAX_BYTES = 16 << 20;

    private final Workspace workspace;
    private final Path program;
    private final Path log;

    HelmLog(Workspace workspace, Tool helm) throws IOException {
        this.workspace = workspace;
        this.log = workspace.root().resolve("helm.log");
        this.program = Files.createDirectories(workspace.root().resolve("bin")).resolve("helm");
        Files.writeString(
                program,
                SCRIPT.formatted(
                        END,
                        Words.quote(List.of(log.toString())),
                        Words.quote(List.of(helm.program().toString()))));
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    }

    Path program() {
        return program;
    }

    void watchCharts(Helmfile helmfile, Lock lock) throws IOException {
        Map<String, Set<String>> versions = new TreeMap<>();
        for (String call : Splitter.on(END + "\u001f").omitEmptyStrings().split(read())) {
            List<String> words = Splitter.on('\u001f').splitToList(call);
            int at = words.contains("template")
                    ? words.indexOf("template") + 2
                    : Math.max(words.indexOf("pull"), words.indexOf("fetch")) + 1;
            int version = words.indexOf("--version") + 1;
            if (at < words.size() && words.get(at).matches("oci://.+/.+|\\w[\\w.-]*/\\w[\\w.-]*")) {
                versions.computeIfAbsent(words.get(at), any -> new TreeSet<>())
                        .add(version > 0 && version < words.size() ? words.get(version) : "");
            }
        }
        Map<String, String> repositories = versions.isEmpty() ? Map.of() : helmfile.repositories();
        versions.forEach((chart, wanted) -> wanted.forEach(
                version -> reference(chart, version, repositories).ifPresent(found -> watch(found, lock))));
    }

    private static Optional<Reference.Chart> reference(String chart, String version, Map<String, String> repositories) {
        if (chart.startsWith("oci://")) {
            Matcher tagged = Pattern.compile("(.*/[^/:@]+)(?::([^/@]+))?(?:@(sha256:.*))?")
                    .matcher(chart);
            return Optional.of(tagged)
                    .filter(Matcher::matches)
                    .map(parts -> Reference.Chart.at(
                            parts.group(1),
                            Stream.of(parts.group(3), parts.group(2), version)
                                    .filter(Objects::nonNull)
                                    .findFirst()
                                    .orElseThrow()));
        }
        return Optional.ofNullable(repositories.get(GitTree.parent(chart)))
                .filter(url -> url.matches("https?://[^@]*"))
                .map(url -> new Reference.Chart(url, chart.substring(chart.indexOf('/') + 1), version));
    }

    /** Helmfile may have a login that Platen lacks. A host that is not allowed fails the app. */
    private void watch(Reference.Chart chart, Lock lock) {
        try {
            lock.watch(chart);
        } catch (Fault fault) {
            if (!fault.failure().mayPass()) {
                throw fault;
            }
            workspace.warn(
                    "a new version of the chart %s will go unnoticed: %s".formatted(chart.name(), fault.getMessage()));
        }
    }

    /** The helmfile could have put anything in its place. */
    private String read() throws IOException {
        if (!Files.isRegularFile(log, LinkOption.NOFOLLOW_LINKS)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(log)) {
            return new String(in.readNBytes(MAX_BYTES), UTF_8);
        }
    }
}
