package dev.platen.renderer.source.flux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.platen.core.manifest.Manifests;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Json;
import dev.platen.renderer.cluster.Confidences;
import dev.platen.renderer.cluster.Installer;
import dev.platen.renderer.cluster.Inventory;
import dev.platen.renderer.cluster.Metadata;
import dev.platen.renderer.kustomize.Build;
import dev.platen.renderer.kustomize.Unnamed;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.tool.Tool;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns a HelmRelease into what helm-controller would apply. */
record Expander(Installer installer, Tool kustomize, Charts charts, Workspace workspace, Lock lock) {

    List<Resource> expand(HelmRelease release, Confidences confidences) throws IOException {
        Inventory inventory = charts.artifacts().inventory();
        var install = new Installer.Release(
                release.name(),
                release.namespace(),
                release.values(inventory, confidences).values(),
                release.skipped());
        Installer.ChartFiles chart = charts.of(release);
        List<Resource> resources = new ArrayList<>();
        try {
            Map<Boolean, List<Resource>> rendered = installer.render(chart, install, workspace, lock).stream()
                    .collect(Collectors.partitioningBy(Expander::isPostRendered));
            List<Resource> templates = requireNonNull(rendered.get(true));
            for (Specs.PostRenderer renderer : release.spec().postRenderers()) {
                templates = postRender(templates, renderer.kustomize());
            }
            resources.addAll(requireNonNull(rendered.get(false)));
            templates.stream()
                    .map(release.spec().commonMetadata().orElse(Metadata.NONE)::applyTo)
                    .forEach(resources::add);
        } catch (Fault fault) {
            throw fault.at(release.object().toString());
        }
        release.target()
                .filter(name -> release.spec()
                        .install()
                        .filter(Specs.Install::createNamespace)
                        .isPresent())
                .map(name -> Installer.namespace(name, release.object().toString()))
                .filter(namespace -> inventory
                                .find("", "Namespace", "", namespace.id("").name())
                                .isEmpty()
                        && resources.stream()
                                .noneMatch(resource -> resource.id("").equals(namespace.id(""))))
                .ifPresent(namespace -> resources.add(0, namespace));
        return installer.place(resources, release.namespace());
    }

    /** Hooks, and the files of {@code crds/}, go past the post-renderers. */
    private static boolean isPostRendered(Resource resource) {
        return resource.origin().contains("/templates/")
                && !resource.object().at("/metadata/annotations").has("helm.sh/hook");
    }

    private List<Resource> postRender(List<Resource> resources, Specs.Edits edits) throws IOException {
        Path input = workspace.file("rendered.yaml", Unnamed.stream(resources).getBytes(UTF_8));
        ObjectNode kustomization =
                Json.tree(Map.of("resources", List.of("rendered.yaml"), "sortOptions", Map.of("order", "fifo")));
        KustomizationBuild.edit(kustomization, edits);
        Files.writeString(input.resolveSibling(Build.FILE_NAMES.get(0)), Yaml.write(kustomization));
        return Manifests.read(
                        "the post-renderer's output",
                        workspace.run(kustomize, input.resolveSibling(""), List.of("build", ".")))
                .stream()
                .map(Unnamed::restore)
                .toList();
    }
}
