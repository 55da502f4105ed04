package dev.platen.renderer.source.flux;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.BaseEncoding;
import dev.platen.core.manifest.Resource;
import dev.platen.core.record.Fault;
import dev.platen.renderer.cluster.Confidences;
import dev.platen.renderer.cluster.Declared;
import dev.platen.renderer.cluster.Folders;
import dev.platen.renderer.cluster.Installer;
import dev.platen.renderer.cluster.Inventory;
import dev.platen.renderer.cluster.LeakCheck;
import dev.platen.renderer.cluster.Metadata;
import dev.platen.renderer.config.App;
import dev.platen.renderer.config.Field;
import dev.platen.renderer.config.FluxSettings;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.source.ReleaseValues;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.tool.Toolbox;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One Kustomization, taken through the steps of kustomize-controller, and then of helm-controller if the app asks. */
record FluxRender(FluxSettings settings, Folders folders, Inputs inputs, Context context, Optional<Installer> installer)
        implements Source.Render {
    static final String SETTING = "flux.kustomization";

    /** What is applied, and all that its HelmReleases can refer to. */
    private record Applied(List<Resource> resources, Inventory inventory) {}

    @Override
    public List<Resource> run(Workspace workspace, Lock lock) throws IOException {
        Inventory declared = folders.read(workspace, lock);
        return LeakCheck.guard(context, workspace, confidences -> {
            Applied applied = apply(declared, confidences, workspace, lock);
            var charts = new Charts(artifacts(applied.inventory(), workspace, lock), lock);
            List<Resource> resources = new ArrayList<>();
            for (Resource resource : applied.resources()) {
                resources.addAll(
                        installer.isPresent() && isRelease(resource)
                                ? new Expander(
                                                installer.get(),
                                                context.tool(Toolbox.KUSTOMIZE),
                                                charts,
                                                workspace,
                                                lock)
                                        .expand(release(resource, workspace), confidences)
                                : List.of(resource));
            }
            return resources;
        });
    }

    @Override
    public List<ReleaseValues> values(Workspace workspace, Lock lock) throws IOException {
        return LeakCheck.explain(context, workspace, confidences -> {
            Applied applied = apply(folders.read(workspace, lock), confidences, workspace, lock);
            return applied.resources().stream()
                    .filter(FluxRender::isRelease)
                    .map(resource -> release(resource, workspace)
                            .values(applied.inventory(), confidences)
                            .explain(resource.id("").toString()))
                    .toList();
        });
    }

    /** The files that a Kustomization reads. One with no {@code sourceRef} means this repo. */
    static Optional<Inputs> source(Declared kustomization, Artifacts artifacts) {
        Optional<Field> reference =
                kustomization.field("spec").as(Specs.Kustomization.class).sourceRef();
        return reference.isEmpty()
                ? Optional.of(SourceIgnore.apply(artifacts.own(), ""))
                : artifacts.open(reference.get(), kustomization.namespace());
    }

    private Applied apply(Inventory declared, Confidences confidences, Workspace workspace, Lock lock)
            throws IOException {
        Declared kustomization = declared.choose(Specs.KUSTOMIZE, "Kustomization", settings.kustomization(), SETTING);
        Specs.Kustomization spec = kustomization.field("spec").as(Specs.Kustomization.class);
        warnIfRemote(kustomization, workspace);
        Inputs files =
                source(kustomization, artifacts(declared, workspace, lock)).orElseThrow();
        List<Resource> built = KustomizationBuild.nameInputs(kustomization.field("spec"), files, context)
                .run(workspace, lock, confidences.decrypter());
        Optional<Substitution> substitution = spec.postBuild()
                .map(postBuild -> new Substitution(
                        kustomization, postBuild, declared.after(declare(built)), confidences, workspace::warn));
        var owner = new Metadata(
                ImmutableMap.of(
                        Specs.KUSTOMIZE + "/name",
                        kustomization.name(),
                        Specs.KUSTOMIZE + "/namespace",
                        kustomization.namespace().isEmpty() ? "flux-system" : kustomization.namespace()),
                Map.of());
        List<Resource> resources = built.stream()
                .map(resource -> spec.decryption().isPresent() ? decrypt(resource, confidences) : resource)
                .map(resource ->
                        substitution.map(present -> present.apply(resource)).orElse(resource))
                .map(spec.commonMetadata().orElse(Metadata.NONE)::applyTo)
                .map(owner::applyTo)
                .toList();
        return new Applied(
                resources.stream()
                        .filter(resource -> isPublished(resource, workspace))
                        .toList(),
                declared.after(declare(resources)));
    }

    /** A Secret is opened for publishing only if the app allows that, so whether a worker has a key never changes the output. */
    private Resource decrypt(Resource resource, Confidences confidences) {
        if (!resource.isSecret()) {
            return confidences.open(resource);
        }
        return context.secrets() != App.Secrets.ALLOW
                ? resource
                : confidences
                        .open(resource)
                        .edited(secret -> secret.path("data")
                                .properties()
                                .forEach(field -> Optional.of(CharMatcher.whitespace()
                                                .removeFrom(field.getValue().asText()))
                                        .filter(BaseEncoding.base64()::canDecode)
                                        .flatMap(text -> Fault.at(
                                                resource.id("").toString(),
                                                () -> confidences
                                                        .decrypter()
                                                        .file(
                                                                field.getKey(),
                                                                BaseEncoding.base64()
                                                                        .decode(text))))
                                        .ifPresent(plain -> field.setValue(TextNode.valueOf(
                                                BaseEncoding.base64().encode(plain))))));
    }

    private boolean isPublished(Resource resource, Workspace workspace) {
        boolean omitted = resource.isSecret() && resource.isEncrypted() && context.secrets() == App.Secrets.OMIT;
        if (omitted) {
            workspace.warn("left out " + resource.id(""));
        }
        return !omitted;
    }

    private Artifacts artifacts(Inventory inventory, Workspace workspace, Lock lock) {
        return new Artifacts(inputs, inventory, context, Optional.of(lock), workspace::warn);
    }

    private static HelmRelease release(Resource resource, Workspace workspace) {
        Declared object = declare(List.of(resource)).get(0);
        warnIfRemote(object, workspace);
        return HelmRelease.of(object);
    }

    private static void warnIfRemote(Declared object, Workspace workspace) {
        if (object.resource().object().path("spec").hasNonNull("kubeConfig")) {
            workspace.warn(object + " has a kubeConfig, so Flux would apply it to another cluster");
        }
    }

    private static List<Declared> declare(List<Resource> resources) {
        return resources.stream()
                .map(resource -> Declared.of(resource, "the Kustomization's output"))
                .toList();
    }

    private static boolean isRelease(Resource resource) {
        return resource.is(Specs.HELM, "HelmRelease");
    }
}
