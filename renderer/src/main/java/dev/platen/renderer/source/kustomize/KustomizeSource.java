package dev.platen.renderer.source.kustomize;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Manifests;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Json;
import dev.platen.renderer.config.KustomizeSettings;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.tool.Tool;
import dev.platen.renderer.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A kustomization, edited as Argo CD edits it, then built. */
public record KustomizeSource(Entry folder, KustomizeSettings settings) implements Source {

    public static final List<String> FILE_NAMES = List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

    @Override
    public Render prepare(Inputs inputs, Context context) {
        Tool kustomize = settings.version()
                .filter(version -> !version.isEmpty())
                .map(version -> context.tool(Toolbox.KUSTOMIZE, version))
                .orElseGet(() -> context.tool(Toolbox.KUSTOMIZE));
        var closure = new Closure(inputs);
        Entry file = closure.addKustomization(folder)
                .orElseThrow(() -> Fault.user("the folder '%s' has no kustomization.yaml", folder.path()));
        settings.patches()
                .forEach(patch -> patch.path().ifPresent(path -> closure.addFile(folder, path, "kustomize.patches")));
        List<String> components = settings.components().stream()
                .filter(path -> closure.addResource(folder, path, "kustomize.components")
                        || !settings.ignoreMissingComponents())
                .toList();
        List<List<String>> edits = new Edits(settings, context).commands(components);
        return workspace -> {
            Path root = inputs.checkOut(workspace);
            Path directory = root.resolve(folder.path());
            for (List<String> edit : edits) {
                workspace.run(kustomize, directory, edit);
            }
            appendPatches(file.path(), root.resolve(file.path()));
            return Manifests.read("kustomize's output", workspace.run(kustomize, directory, List.of("build", ".")));
        };
    }

    /** {@code kustomize edit} cannot give a patch all its options. */
    private void appendPatches(String name, Path file) throws IOException {
        if (!settings.patches().isEmpty()) {
            var kustomization =
                    (ObjectNode) Yaml.read(name, Files.readAllBytes(file)).json();
            settings.patches().stream().map(Json::tree).forEach(kustomization.withArrayProperty("patches")::add);
            Files.writeString(file, Yaml.write(kustomization));
        }
    }
}
