package dev.platen.renderer.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.platen.core.record.Fault;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Converts Flux's Kustomizations and Giant Swarm's Apps, which stay where they are and are read from there. */
record Controllers(Survey survey, boolean expand) {

    static final String FLUX = "kustomize.toolkit.fluxcd.io";
    static final String GIANT_SWARM = "application.giantswarm.io";

    private static final Set<String> REFERRED = Set.of("Catalog", "ConfigMap", "Secret", "GitRepository");

    Candidate kustomization(Survey.Found found) {
        if (found.object().name().equals("flux-system")) {
            throw Fault.user("%s: it installs Flux itself", found.origin());
        }
        if (found.spec().path("suspend").asBoolean()) {
            throw Fault.user("%s: it is suspended", found.origin());
        }
        // The whole cluster's folder, for an ArtifactGenerator or a source that lies beside it.
        String folder = Candidate.homeOf(found.folder()).orElse(found.folder());
        ObjectNode settings = Candidate.sourceAt(folder);
        ObjectNode flux = settings.withObject("/source/flux")
                .put("kustomization", found.object().name());
        if (expand) {
            flux.put("helmReleases", "expand");
        }
        return candidate(found, settings, flux, folder, found.spec().path("targetNamespace"));
    }

    Candidate app(Survey.Found found) {
        ObjectNode settings = Candidate.sourceAt(found.folder());
        ObjectNode block = settings.withObject("/source/giantswarm")
                .put("app", found.object().name());
        return candidate(found, settings, block, found.folder(), found.spec().path("namespace"));
    }

    private Candidate candidate(
            Survey.Found found, ObjectNode settings, ObjectNode block, String folder, JsonNode namespace) {
        Optional<Candidate.Target> target = Candidate.Target.suggestedBy(found.folder());
        referredBy(found)
                .flatMap(other -> Stream.concat(Stream.of(other), referredBy(other)))
                .map(Survey.Found::folder)
                .filter(other -> !Survey.isIn(other, folder))
                .filter(other -> Candidate.Target.suggestedBy(other)
                        .map(its -> target.equals(Optional.of(its)))
                        .orElse(true))
                .distinct()
                .forEach(other -> block.withArrayProperty("lookIn").add(other.isEmpty() ? "." : other));
        if (namespace.isTextual()) {
            settings.set("namespace", namespace);
        }
        return new Candidate(
                found.origin(),
                target.orElse(Candidate.Target.DEFAULT),
                found.object().name(),
                settings);
    }

    private Stream<Survey.Found> referredBy(Survey.Found found) {
        Set<String> names = new HashSet<>(found.spec().findValuesAsText("name"));
        names.add(found.spec().path("catalog").asText());
        return survey.objects.stream()
                .filter(other -> REFERRED.contains(other.object().resource().kind())
                        && names.contains(other.object().name()));
    }
}
