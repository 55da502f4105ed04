package dev.platen.renderer.worker;

import com.google.common.collect.ImmutableSortedMap;
import dev.platen.core.manifest.Manifests;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.ResourceId;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Folder;
import dev.platen.renderer.check.Duplicates;
import dev.platen.renderer.check.SecretCheck;
import dev.platen.renderer.config.App;
import dev.platen.renderer.plan.Recipe;
import dev.platen.renderer.tool.Toolbox;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** An app's checked resources, in the tool's order. The server and the command line both get their bytes from here. */
public record Rendering(App app, List<Resource> resources, List<String> warnings) {

    /** Runs the tool. Throws a {@link Fault} if it fails, or its output may not be published. */
    public static Rendering of(Recipe recipe, Toolbox toolbox) {
        App app = recipe.app();
        List<String> warnings = new ArrayList<>();
        try (Workspace workspace = toolbox.workspace()) {
            List<Resource> resources = Duplicates.fold(recipe.render().run(workspace), app.namespace());
            return new Rendering(app, SecretCheck.apply(app, resources, warnings::add), List.copyOf(warnings));
        } catch (IOException e) {
            throw Fault.passing("cannot use the scratch folder: %s", e);
        }
    }

    /** The files, without a receipt. */
    public Folder folder() {
        return new Folder(
                switch (app.layout()) {
                    case SINGLE -> ImmutableSortedMap.of("manifest.yaml", Manifests.join(resources));
                    case SPLIT -> filePerResource();
                });
    }

    private SortedMap<String, String> filePerResource() {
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
