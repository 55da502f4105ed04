package dev.platen.renderer.source.flux;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.renderer.cluster.Declared;
import dev.platen.renderer.cluster.Installer;
import dev.platen.renderer.cluster.Layers;
import dev.platen.renderer.config.Field;
import dev.platen.renderer.config.RepoFiles;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.remote.Reference;
import dev.platen.renderer.source.Chart;
import dev.platen.renderer.source.Inputs;
import java.util.Optional;

/** Finds a HelmRelease's chart. */
record Charts(Artifacts artifacts, Lock lock) {

    Installer.ChartFiles of(HelmRelease release) {
        String home = release.object().namespace();
        if (release.spec().chart().isPresent()) {
            return fromTemplate(release.spec().chart().get().spec(), home);
        }
        Field field = release.spec().chartRef().orElseThrow();
        Specs.SourceRef reference = field.as(Specs.SourceRef.class);
        return switch (reference.kind()) {
            case "HelmChart" -> {
                Declared chart = source(field, home);
                yield fromTemplate(chart.field("spec"), chart.namespace());
            }
            case "OCIRepository" -> {
                Field spec = source(field, home).field("spec");
                Specs.Repo repo = spec.as(Specs.Repo.class);
                String version = repo.ref()
                        .flatMap(Specs.Revision::chosen)
                        .orElseThrow(() -> spec.error("'ref' needs a semver, a tag or a digest"));
                yield Fault.at(
                        spec.place(),
                        () -> Installer.ChartFiles.of(
                                lock.chart(Reference.Chart.at(repo.url(), version.replace('_', '+')))));
            }
            default -> inFolder(artifacts.open(field, home).orElseThrow(), "", field);
        };
    }

    private Installer.ChartFiles fromTemplate(Field field, String home) {
        Specs.HelmChart spec = field.as(Specs.HelmChart.class);
        String kind = spec.sourceRef().as(Specs.SourceRef.class).kind();
        Installer.ChartFiles chart;
        if (kind.equals("HelmRepository")) {
            String url = source(spec.sourceRef(), home)
                    .field("spec")
                    .as(Specs.Repo.class)
                    .url();
            chart = Fault.at(
                    field.place(),
                    () -> Installer.ChartFiles.of(lock.chart(new Reference.Chart(
                            url, spec.chart(), spec.version().orElse("")))));
        } else {
            chart = inFolder(artifacts.open(spec.sourceRef(), home).orElseThrow(), spec.chart(), field.near("chart"));
        }
        return spec.valuesFiles().isEmpty()
                ? chart
                : new Installer.ChartFiles(
                        chart.files(), chart.chart(), Optional.of(defaults(spec, chart.files(), field)));
    }

    /** The {@code valuesFiles} take the place of the chart's own values. */
    private static ObjectNode defaults(Specs.HelmChart spec, Inputs files, Field field) {
        var merged = new Layers();
        for (String path : spec.valuesFiles()) {
            Optional<Entry> file = files.addFile(RepoFiles.resolve("", path));
            if (file.isEmpty() && !spec.ignoreMissingValuesFiles()) {
                throw field.near("valuesFiles").error("%s does not exist", path);
            }
            file.map(found -> Field.root(Yaml.read(path, files.read(found))))
                    .ifPresent(values -> merged.add(Layers.of(values.object(), path)));
        }
        return merged.values();
    }

    private static Installer.ChartFiles inFolder(Inputs files, String path, Field field) {
        Entry folder = files.find(RepoFiles.resolve("", path))
                .filter(Entry::isFolder)
                .orElseThrow(() -> field.error("the source has no folder %s", path));
        return new Installer.ChartFiles(files, Chart.read(files, folder), Optional.empty());
    }

    private Declared source(Field field, String home) {
        Specs.SourceRef reference = field.as(Specs.SourceRef.class);
        return artifacts
                .inventory()
                .get(Specs.SOURCE, reference.kind(), reference.namespace().orElse(home), reference.name(), field);
    }
}
