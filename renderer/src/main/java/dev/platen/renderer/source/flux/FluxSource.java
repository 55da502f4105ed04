package dev.platen.renderer.source.flux;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.record.Fault;
import dev.platen.renderer.cluster.Declared;
import dev.platen.renderer.cluster.Folders;
import dev.platen.renderer.cluster.Installer;
import dev.platen.renderer.config.FluxSettings;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.tool.Toolbox;
import java.util.List;
import java.util.Optional;

/** A Flux Kustomization. This names its inputs: what it reaches, or the whole repo if only a render can tell. */
public record FluxSource(Entry folder, FluxSettings settings) implements Source {
    /** The kinds by which a HelmRelease can take its chart from this repo. */
    private static final List<String> LOCAL_CHARTS = List.of("GitRepository", "ExternalArtifact", "HelmChart");

    @Override
    public Render prepare(Inputs inputs, Context context) {
        var folders = new Folders(folder, settings.lookIn(), "flux.lookIn", inputs, context);
        context.tool(Toolbox.KUSTOMIZE);
        // Any base may turn out to hold a chart.
        var installer = new Installer(context);
        if (!nameInputs(folders, inputs, context)) {
            inputs.coverAll(context.declaredInputs());
        }
        return new FluxRender(
                settings, folders, inputs, context, Optional.of(installer).filter(any -> settings.expands()));
    }

    /** Returns whether those are all. */
    private boolean nameInputs(Folders folders, Inputs inputs, Context context) {
        try {
            Declared kustomization = folders.certain()
                    .choose(Specs.KUSTOMIZE, "Kustomization", settings.kustomization(), FluxRender.SETTING);
            Optional<Inputs> files = FluxRender.source(
                    kustomization, new Artifacts(inputs, folders.likely(), context, Optional.empty(), warning -> {}));
            files.ifPresent(own -> KustomizationBuild.nameInputs(kustomization.field("spec"), own, context));
            JsonNode spec = kustomization.resource().object().path("spec");
            String edits = spec.path("patches").toString() + spec.path("postBuild");
            return !settings.expands()
                    || files.filter(own ->
                                    LOCAL_CHARTS.stream().noneMatch(kind -> own.mention(kind) || edits.contains(kind)))
                            .isPresent();
        } catch (Fault uncertain) {
            // A kustomization may yet supply or mend what is missing. If not, the render says so.
            return false;
        }
    }
}
