package dev.platen.renderer.source.helm;

import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Manifests;
import dev.platen.renderer.config.HelmSettings;
import dev.platen.renderer.source.Chart;
import dev.platen.renderer.source.ChartScan;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.tool.Tool;
import dev.platen.renderer.tool.Toolbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A chart, rendered with the command line that Argo CD would use. */
public record HelmSource(Entry folder, HelmSettings settings) implements Source {

    /** For a chart that only a render can open: names the values that it takes from this repo. */
    public static void nameLocalValues(HelmSettings settings, Context context) {
        new Values(settings, context, Optional.empty(), Optional.empty()).lookUp();
    }

    @Override
    public Render prepare(Inputs inputs, Context context) {
        Tool helm = context.tool(Toolbox.HELM);
        Chart chart = context.origin() == Context.Origin.Kind.PACKED
                ? Chart.packed(inputs, folder)
                : Chart.read(inputs, folder);
        Optional<Values.Base> base = Optional.of(new Values.Base(inputs, folder));
        new Values(settings, context, base, Optional.empty()).lookUp();
        List<String> flags = flags(context);
        return (workspace, lock) -> {
            Path root = inputs.checkOut(workspace);
            Path directory = root.resolve(folder.path());
            chart.buildDependencies(helm, workspace, lock, root);
            var scan = new ChartScan(workspace, !settings.skipSchemaValidation());
            scan.chart(directory);
            List<String> arguments = new ArrayList<>(List.of("template", "."));
            arguments.addAll(flags);
            arguments.addAll(new Values(settings, context, base, Optional.of(lock))
                    .lookUp()
                    .flags(workspace, scan));
            return Manifests.read("helm's output", workspace.run(helm, directory, arguments));
        };
    }

    private List<String> flags(Context context) {
        List<String> flags = new ArrayList<>();
        flags.add("--name-template=" + given(settings.releaseName()).orElse(context.appName()));
        given(settings.namespace())
                .or(() -> given(Optional.of(context.namespace())))
                .ifPresent(namespace -> flags.add("--namespace=" + namespace));
        settings.kubeVersion().or(context::kubeVersion).ifPresent(version -> flags.add("--kube-version=" + version));
        (settings.apiVersions().isEmpty() ? context.apiVersions() : settings.apiVersions())
                .forEach(version -> flags.add("--api-versions=" + version));
        if (!settings.skipCrds()) {
            flags.add("--include-crds");
        }
        if (settings.skipSchemaValidation()) {
            flags.add("--skip-schema-validation");
        }
        if (settings.skipTests()) {
            flags.add("--skip-tests");
        }
        return flags;
    }

    private static Optional<String> given(Optional<String> setting) {
        return setting.filter(text -> !text.isEmpty());
    }
}
