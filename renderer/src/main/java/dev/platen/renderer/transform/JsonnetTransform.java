package dev.platen.renderer.transform;

import com.google.common.collect.Lists;
import dev.platen.core.git.GitTree;
import dev.platen.core.manifest.Resource;
import dev.platen.core.record.Json;
import dev.platen.renderer.config.JsonnetSettings;
import dev.platen.renderer.config.RepoFiles;
import dev.platen.renderer.config.TransformSettings;
import dev.platen.renderer.jsonnet.Program;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;

/** A Jsonnet program from resources to resources. */
public record JsonnetTransform(TransformSettings.Jsonnet settings) implements Transform {
    @Override
    public Step prepare(Inputs inputs, Context context) {
        String file = RepoFiles.resolve("", context.expandKnown(settings.file()));
        var program = new Program(
                file,
                GitTree.parent(file),
                new JsonnetSettings(settings.extVars(), settings.tlas(), settings.libs()),
                inputs,
                context);
        return (resources, workspace, lock) -> {
            String json = Json.text(Lists.transform(resources, Resource::object));
            return settings.extVar().isPresent()
                    ? program.runWith(workspace, settings.extVar().get(), json)
                    : program.call(workspace, json);
        };
    }
}
