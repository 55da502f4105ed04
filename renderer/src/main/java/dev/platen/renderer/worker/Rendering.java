package dev.platen.renderer.worker;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSortedMap;
import dev.platen.core.manifest.Manifests;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.ResourceId;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Folder;
import dev.platen.renderer.check.ArgoTraps;
import dev.platen.renderer.check.Duplicates;
import dev.platen.renderer.check.SecretCheck;
import dev.platen.renderer.config.App;
import dev.platen.renderer.plan.Recipe;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.tool.Toolbox;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** An app's checked resources, in the tool's order, and its files without a receipt. The server and the command line both get their bytes from here. */
public record Rendering(App app, List<Resource> resources, Folder folder, List<String> warnings) {

    /** Runs the tool. Throws a {@link Fault} if it fails, or its output may not be published. */
    public static Rendering of(Recipe recipe, Toolbox toolbox, Lock lock) {
        App app = recipe.app();
        try (Workspace workspace = toolbox.workspace()) {
            Map<ResourceId, Resource> resources = new LinkedHashMap<>();
            for (Source.Render source : recipe.renders()) {
                for (Resource resource : Duplicates.fold(source.run(workspace, lock), app.namespace())) {
                    ResourceId id = resource.id(app.namespace());
                    Resource earlier = resources.put(id, resource);
                    if (earlier != null && !earlier.object().equals(resource.object())) {
                        workspace.warn("%s comes from two sources; as in Argo CD, the later one wins".formatted(id));
                    }
                }
            }
            if (resources.isEmpty()) {
                workspace.warn("no resources; the source was read as "
                        + recipe.facts().sources().stream()
                                .map(Recipe.SourceFacts::kind)
                                .collect(joining(" and ")));
            }
            List<Resource> allowed = SecretCheck.apply(app, List.copyOf(resources.values()), workspace::warn);
            Folder folder = layOut(app, allowed);
            ArgoTraps.in(folder).forEach(workspace::warn);
            return new Rendering(app, allowed, folder, workspace.warnings());
        } catch (IOException e) {
            throw Fault.passing("cannot use the scratch folder: %s", e);
        }
    }

    private static Folder layOut(App app, List<Resource> resources) {
        return new Folder(
                switch (app.layout()) {
                    case SINGLE -> ImmutableSortedMap.of("manifest.yaml", Manifests.join(resources));
                    case SPLIT -> filePerResource(app, resources);
                });
    }

    private static SortedMap<String, String> filePerResource(App app, List<Resource> resources) {
        SortedMap<String, String> files = new TreeMap<>();
        for (Resource resource : resources) {
            ResourceId id = resource.id(app.namespace());
            if (files.put(id.fileName(), resource.text()) != null) {
                throw Fault.user("%s needs the file name %s, which another resource has", id, id.fileName());
            }
        }
        return files;
    }
}
