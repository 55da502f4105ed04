package dev.platen.renderer.source.giantswarm;

import dev.platen.core.git.GitTree;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.renderer.cluster.Installer;
import dev.platen.renderer.config.Field;
import dev.platen.renderer.config.RepoFiles;
import dev.platen.renderer.source.Chart;
import dev.platen.renderer.source.Inputs;
import java.util.Optional;

/** A copy of an App's chart in the repo, used in place of the catalog's. */
record Vendored(Inputs files, Chart chart, Identity identity) {

    record Identity(String name, String version) implements Field.Partial {

        boolean is(Identity other) {
            return name.equals(other.name)
                    && version.replaceFirst("^v", "").equals(other.version.replaceFirst("^v", ""));
        }

        @Override
        public String toString() {
            return name + " " + version;
        }
    }

    static Vendored at(String path, Inputs inputs) {
        Inputs files = inputs.part();
        String folder = RepoFiles.resolve("", path);
        Entry file = files.addFile(GitTree.join(folder, "Chart.yaml"))
                .orElseThrow(() -> Fault.user("giantswarm.chart: %s has no Chart.yaml", path));
        return new Vendored(
                files,
                Chart.read(files, files.find(folder).orElseThrow()),
                Field.root(Yaml.read(file.path(), files.read(file))).as(Identity.class));
    }

    /** Fails once the App has moved on without the copy. */
    Installer.ChartFiles of(AppSpec app) {
        var wanted = new Identity(app.name(), app.version().text());
        if (!identity.is(wanted)) {
            throw Fault.user(
                    "the App names %s, but %s holds %s", wanted, chart.folder().path(), identity);
        }
        return new Installer.ChartFiles(files, chart, Optional.empty());
    }
}
