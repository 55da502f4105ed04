package dev.platen.renderer.config;

import dev.platen.core.record.Fault;
import java.util.Optional;
import java.util.stream.Stream;

/** An Application's {@code source}, field for field, and Platen's own kinds beside Argo CD's. */
public record SourceSettings(
        Optional<String> repoURL,
        Optional<String> path,
        Optional<String> targetRevision,
        Optional<String> tagPrefix,
        Optional<String> chart,
        Optional<String> ref,
        Optional<String> name,
        Optional<HelmSettings> helm,
        Optional<KustomizeSettings> kustomize,
        Optional<DirectorySettings> directory,
        Optional<PluginSettings> plugin,
        Optional<HelmfileSettings> helmfile,
        Optional<FluxSettings> flux,
        Optional<GiantSwarmSettings> giantswarm) {

    public SourceSettings {
        repoURL = repoURL.filter(url -> !url.isEmpty());
        chart = chart.filter(text -> !text.isEmpty());
        path = path.filter(text -> !text.isEmpty())
                .or(() -> helmfile.flatMap(HelmfileSettings::file).map(any -> "."));
        if (Stream.of(helm, kustomize, directory, plugin, helmfile, flux, giantswarm)
                        .filter(Optional::isPresent)
                        .count()
                > 1) {
            throw Fault.user("give at most one of helm, kustomize, directory, plugin, helmfile, flux and giantswarm");
        }
        if (path.isEmpty() && chart.isEmpty() && ref.isEmpty()) {
            throw Fault.user("'path' is required, or 'chart' for a chart repository");
        }
        if (chart.isPresent() && (repoURL.isEmpty() || ref.isPresent())) {
            throw Fault.user("a source with 'chart' needs a 'repoURL', and cannot have a 'ref'");
        }
        if (!ref.orElse("a").matches("[\\w-]+")) {
            throw Fault.user("'ref' may have only letters, digits, '_' and '-'");
        }
    }

    public boolean namesItsTool() {
        return Stream.of(helm, kustomize, directory, plugin, helmfile, flux, giantswarm)
                .anyMatch(Optional::isPresent);
    }
}
