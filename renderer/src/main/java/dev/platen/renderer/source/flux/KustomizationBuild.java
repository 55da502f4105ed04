package dev.platen.renderer.source.flux;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.platen.core.git.GitTree;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Manifests;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.manifest.YamlNode;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Json;
import dev.platen.renderer.config.Field;
import dev.platen.renderer.config.RepoFiles;
import dev.platen.renderer.kustomize.Build;
import dev.platen.renderer.kustomize.Closure;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.sops.Decrypter;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.tool.Toolbox;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds or generates a Kustomization's {@code kustomization.yaml}, edits it from the spec, and builds it. */
final class KustomizationBuild {
    private final Specs.Kustomization spec;
    private final Inputs files;
    private final Entry folder;
    private final Closure closure;
    private final String file;
    private final ObjectNode kustomization;
    private final Build build;

    private KustomizationBuild(Field field, Inputs files, Context context) {
        this.spec = field.as(Specs.Kustomization.class);
        this.files = files;
        Field path = field.near("path");
        this.folder = Fault.at(
                        path.place(),
                        () -> files.find(RepoFiles.resolve("", spec.path().orElse(""))))
                .filter(Entry::isFolder)
                .orElseThrow(() ->
                        path.error("the source has no folder %s", spec.path().orElse("")));
        this.closure = new Closure(files);
        Optional<Entry> own = hasKustomization(folder) ? closure.addKustomization(folder) : Optional.empty();
        this.file = own.map(Entry::path).orElse(GitTree.join(folder.path(), Build.FILE_NAMES.get(0)));
        this.kustomization = own.map(
                        found -> (ObjectNode) Yaml.read(file, files.read(found)).json())
                .orElseGet(this::generate);
        for (String list : List.of("patches", "images", "components")) {
            if (kustomization.hasNonNull(list) && !kustomization.path(list).isArray()) {
                throw Fault.user("%s: '%s' must be a list", file, list);
            }
        }
        var from = new Closure.From(folder, own.orElse(folder), Optional.empty());
        for (String component : spec.components()) {
            if (component.contains("://")) {
                throw field.near("components").error("%s is not a local path", component);
            } else if (closure.addResource(
                            from, component, field.near("components").place())
                    || !spec.ignoreMissingComponents()) {
                kustomization.withArrayProperty("components").add(component);
            }
        }
        Stream.of(
                        Map.entry("namespace", spec.targetNamespace()),
                        Map.entry("namePrefix", spec.namePrefix()),
                        Map.entry("nameSuffix", spec.nameSuffix()))
                .forEach(setting -> setting.getValue()
                        .filter(value -> !value.isEmpty())
                        .ifPresent(value -> kustomization.put(setting.getKey(), value)));
        edit(kustomization, new Specs.Edits(spec.patches(), spec.images()));
        this.build = new Build(
                context.tool(Toolbox.KUSTOMIZE), files, closure, folder, context, Optional.empty(), List.of());
    }

    @CanIgnoreReturnValue
    static KustomizationBuild nameInputs(Field field, Inputs files, Context context) {
        return new KustomizationBuild(field, files, context);
    }

    /** Patches are appended, and an image replaces the whole entry of its name. */
    static void edit(ObjectNode kustomization, Specs.Edits edits) {
        edits.patches()
                .forEach(patch -> kustomization.withArrayProperty("patches").add(Json.tree(patch)));
        for (Specs.Image image : edits.images()) {
            ArrayNode images = kustomization.withArrayProperty("images");
            IntStream.range(0, images.size())
                    .filter(i -> images.path(i).path("name").asText().equals(image.name()))
                    .findFirst()
                    .ifPresentOrElse(i -> images.set(i, Json.tree(image)), () -> images.add(Json.tree(image)));
        }
    }

    List<Resource> run(Workspace workspace, Lock lock, Decrypter decrypter) throws IOException {
        if (kustomization.isEmpty()) {
            return List.of();
        }
        return build.run(
                workspace,
                lock,
                directory -> {
                    Function<String, Path> at = path -> directory
                            .resolve(Path.of("/" + folder.path()).relativize(Path.of("/" + path)))
                            .normalize();
                    Files.writeString(at.apply(file), Yaml.write(kustomization));
                    for (Entry source : spec.decryption().isPresent() ? closure.secretSources() : List.<Entry>of()) {
                        Optional<byte[]> plain =
                                Fault.at(source.path(), () -> decrypter.file(source.name(), files.read(source)));
                        if (plain.isPresent()) {
                            Files.write(at.apply(source.path()), plain.get());
                        }
                    }
                },
                Build.ANY_FILE);
    }

    private ObjectNode generate() {
        ObjectNode generated = JsonNodeFactory.instance.objectNode();
        resources(folder)
                .forEach(path -> generated
                        .withArrayProperty("resources")
                        .add("./"
                                + path.substring(
                                        folder.path().isEmpty()
                                                ? 0
                                                : folder.path().length() + 1)));
        closure.addGenerated(folder, YamlNode.of(generated, new YamlNode.Place(file, 0)));
        return generated;
    }

    /** A folder with a kustomization of its own is one resource. */
    private Stream<String> resources(Entry parent) {
        return files.children(parent).stream().flatMap(child -> {
            if (child.isFolder()) {
                return hasKustomization(child) ? Stream.of(child.path()) : resources(child);
            }
            return child.name().matches(".*\\.ya?ml")
                    ? files.addFile(child.path()).map(found -> checked(found, child.path())).stream()
                    : Stream.empty();
        });
    }

    private String checked(Entry manifest, String path) {
        try {
            Manifests.read(path, files.read(manifest));
            return path;
        } catch (Fault bad) {
            throw Fault.user(
                    "%s; Flux takes every YAML file of a folder with no kustomization, unless .sourceignore excludes it",
                    bad.getMessage());
        }
    }

    private boolean hasKustomization(Entry candidate) {
        return files.children(candidate).stream().map(Entry::name).anyMatch(Build.FILE_NAMES::contains);
    }
}
