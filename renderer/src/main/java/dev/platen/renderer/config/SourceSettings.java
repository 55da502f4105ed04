package dev.platen.renderer.config;

import dev.platen.core.record.Fault;
import java.util.Optional;
import java.util.stream.Stream;

/** An Application's {@code source}, field for field. */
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
        Optional<DirectorySettings> directory) {

    public SourceSettings {
        if (Stream.of(helm, kustomize, directory).filter(Optional::isPresent).count() > 1) {
            throw Fault.user("give at most one of helm, kustomize and directory");
        }
        if (path.isEmpty() && chart.isEmpty()) {
            throw Fault.user("'path' is required");
        }
    }
}
