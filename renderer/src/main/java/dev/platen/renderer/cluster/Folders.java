package dev.platen.renderer.cluster;

import com.google.common.collect.Iterables;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.record.Fault;
import dev.platen.renderer.config.RepoFiles;
import dev.platen.renderer.kustomize.Build;
import dev.platen.renderer.kustomize.Closure;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.tool.Toolbox;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The folders that hold a source's objects: its {@code path}, then its {@code lookIn}. Each is read to any depth, and
 * one with a kustomization is built.
 */
public final class Folders {
    private final List<Declared> plain = new ArrayList<>();
    private final List<String> passedOver = new ArrayList<>();
    private final List<Declared> unbuilt = new ArrayList<>();
    private final Map<String, Build> builds = new LinkedHashMap<>();

    public Folders(Entry path, List<String> lookIn, String setting, Inputs inputs, Context context) {
        add(path, inputs, context);
        for (String given : lookIn) {
            add(
                    inputs.find(RepoFiles.resolve("", context.expandKnown(given)))
                            .filter(Entry::isFolder)
                            .orElseThrow(() -> Fault.user("%s: the folder %s does not exist", setting, given)),
                    inputs,
                    context);
        }
    }

    /** The objects that no kustomization can change, so that a planner knows them. */
    public Inventory certain() {
        return Inventory.of(plain);
    }

    /** Those, and the others as their files have them. */
    public Inventory likely() {
        return Inventory.of(unbuilt).after(plain);
    }

    public Inventory read(Workspace workspace, Lock lock) throws IOException {
        passedOver.forEach(workspace::warn);
        List<Declared> built = new ArrayList<>(plain);
        for (var build : builds.entrySet()) {
            build.getValue()
                    .run(workspace, lock, directory -> {}, Build.ANY_FILE)
                    .forEach(resource -> built.add(Declared.of(resource, "the build of " + build.getKey())));
        }
        return Inventory.of(built);
    }

    private void add(Entry folder, Inputs inputs, Context context) {
        Inputs part = inputs.part();
        var closure = new Closure(part);
        if (closure.addKustomization(folder).isPresent()) {
            builds.put(
                    folder.path(),
                    new Build(
                            context.tool(Toolbox.KUSTOMIZE),
                            part,
                            closure,
                            folder,
                            context,
                            Optional.empty(),
                            List.of()));
            List.copyOf(part.files()).stream()
                    .filter(Folders::isYaml)
                    .forEach(file -> unbuilt.addAll(
                            ObjectFile.read(file.path(), part.read(file)).objects()));
            return;
        }
        for (Entry child : inputs.children(folder)) {
            if (child.isFolder()) {
                add(child, inputs, context);
            } else if (child.name().matches(".*\\.(ya?ml|json)")) {
                inputs.addFile(child.path()).ifPresent(file -> addPlain(file, inputs));
            }
        }
    }

    private static boolean isYaml(Entry file) {
        return file.isFile() && file.name().matches(".*\\.ya?ml");
    }

    /** A broken manifest may be the object that an optional reference means, so it fails the app. */
    private void addPlain(Entry entry, Inputs inputs) {
        var file = ObjectFile.read(entry.path(), inputs.read(entry));
        plain.addAll(file.objects());
        for (ObjectFile.Unread broken : Iterables.filter(file.unread(), ObjectFile.Unread::isManifest)) {
            if (!broken.isTemplate()) {
                throw broken.fault();
            } else if (!entry.path().matches("(.*/)?templates/.*")) {
                passedOver.add("passed over as a template: " + broken.fault().getMessage());
            }
        }
    }
}
