package dev.platen.renderer.source.kustomize;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Json;
import dev.platen.renderer.config.KustomizeSettings;
import dev.platen.renderer.kustomize.Build;
import dev.platen.renderer.kustomize.Closure;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.tool.Tool;
import dev.platen.renderer.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A kustomization, edited as Argo CD edits it, then built. */
public record KustomizeSource(Entry folder, KustomizeSettings settings) implements Source {

    public static Tool tool(KustomizeSettings settings, Context context) {
        return settings.version()
                .filter(version -> !version.isEmpty())
                .map(version -> context.tool(Toolbox.KUSTOMIZE, version))
                .orElseGet(() -> context.tool(Toolbox.KUSTOMIZE));
    }

    @Override
    public Render prepare(Inputs inputs, Context context) {
        Tool kustomize = tool(settings, context);
        var closure = new Closure(inputs);
        Entry file = closure.addKustomization(folder)
                .orElseThrow(() -> Fault.user("the folder '%s' has no kustomization.yaml", folder.path()));
        var from = new Closure.From(folder, file, Optional.empty());
        settings.patches()
                .forEach(patch -> patch.path().ifPresent(path -> closure.addFile(from, path, "kustomize.patches")));
        List<String> components = settings.components().stream()
                .filter(path ->
                        closure.addResource(from, path, "kustomize.components") || !settings.ignoreMissingComponents())
                .toList();
        List<List<String>> edits = new Edits(settings, context).commands();
        var build =
                new Build(kustomize, inputs, closure, folder, context, settings.kubeVersion(), settings.apiVersions());
        return (workspace, lock) -> build.run(workspace, lock, directory -> {
            for (List<String> edit : edits) {
                workspace.run(kustomize, directory, edit);
            }
            append(
                    file.path(),
                    directory.resolve(Path.of("/" + folder.path()).relativize(Path.of("/" + file.path()))),
                    components);
        });
    }

    /** {@code kustomize edit} cannot give a patch all its options, and would fetch a remote component. */
    private void append(String name, Path file, List<String> components) throws IOException {
        if (settings.patches().isEmpty() && components.isEmpty()) {
            return;
        }
        var kustomization =
                (ObjectNode) Yaml.read(name, Files.readAllBytes(file)).json();
        for (String key : List.of("patches", "components")) {
            if (kustomization.hasNonNull(key) && !kustomization.get(key).isArray()) {
                throw Fault.user("%s: '%s' must be a list", name, key);
            }
        }
        settings.patches().stream().map(Json::tree).forEach(kustomization.withArrayProperty("patches")::add);
        ArrayNode listed = kustomization.withArrayProperty("components");
        for (String component : components) {
            if (listed.valueStream().noneMatch(TextNode.valueOf(component)::equals)) {
                listed.add(component);
            }
        }
        Files.writeString(file, Yaml.write(kustomization));
    }
}
