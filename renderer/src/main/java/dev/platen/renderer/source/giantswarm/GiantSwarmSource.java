package dev.platen.renderer.source.giantswarm;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Resource;
import dev.platen.core.record.Fault;
import dev.platen.renderer.cluster.Confidences;
import dev.platen.renderer.cluster.Declared;
import dev.platen.renderer.cluster.Folders;
import dev.platen.renderer.cluster.Installer;
import dev.platen.renderer.cluster.Inventory;
import dev.platen.renderer.cluster.LeakCheck;
import dev.platen.renderer.cluster.Metadata;
import dev.platen.renderer.config.GiantSwarmSettings;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.source.ReleaseValues;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A Giant Swarm App, rendered from the Catalog, ConfigMaps and Secrets beside it. */
public record GiantSwarmSource(Entry folder, GiantSwarmSettings settings) implements Source {

    @Override
    public Render prepare(Inputs inputs, Context context) {
        var folders = new Folders(folder, settings.lookIn(), "giantswarm.lookIn", inputs, context);
        var installer = new Installer(context);
        Optional<Vendored> vendored = settings.chart().map(path -> Vendored.at(context.expandKnown(path), inputs));
        return new Render() {
            @Override
            public List<Resource> run(Workspace workspace, Lock lock) throws IOException {
                Inventory inventory = folders.read(workspace, lock);
                return LeakCheck.guard(
                        context,
                        workspace,
                        confidences -> install(valuesIn(inventory, confidences), vendored, installer, workspace, lock));
            }

            @Override
            public List<ReleaseValues> values(Workspace workspace, Lock lock) throws IOException {
                return LeakCheck.explain(context, workspace, confidences -> {
                    AppValues values = valuesIn(folders.read(workspace, lock), confidences);
                    return List.of(values.merge().explain(values.app().toString()));
                });
            }
        };
    }

    private AppValues valuesIn(Inventory inventory, Confidences confidences) {
        Declared app = inventory.choose(AppSpec.GROUP, "App", settings.app(), "giantswarm.app");
        AppSpec spec = AppSpec.of(app);
        inventory
                .all(AppSpec.GROUP, "App")
                .filter(other ->
                        other.name().equals(app.name()) && !other.namespace().equals(app.namespace()))
                .filter(other -> spec.kubeConfig().inCluster()
                        && other.resource()
                                .object()
                                .at("/spec/kubeConfig/inCluster")
                                .asBoolean())
                .forEach(other -> {
                    throw app.error("metadata.name must be unique among in-cluster Apps, and %s has it too", other);
                });
        return new AppValues(
                app, spec, CatalogSpec.of(app, spec, inventory), inventory, settings.platformDefaults(), confidences);
    }

    private static List<Resource> install(
            AppValues values, Optional<Vendored> vendored, Installer installer, Workspace workspace, Lock lock)
            throws IOException {
        Declared app = values.app();
        AppSpec spec = values.spec();
        Set<Installer.Skip> skipped = EnumSet.of(Installer.Skip.TESTS);
        spec.install().filter(AppSpec.Action::skipCRDs).ifPresent(any -> skipped.add(Installer.Skip.CRDS));
        var release = new Installer.Release(
                spec.releaseName(app), spec.namespace(), values.merge().values(), skipped);
        Installer.ChartFiles chart = Fault.at(
                spec.version().place(),
                () -> vendored.map(copy -> copy.of(spec))
                        .orElseGet(() -> Installer.ChartFiles.of(lock.firstOf(values.catalog()
                                .charts(spec.name(), spec.version().text())))));
        List<Resource> resources =
                new ArrayList<>(installer.place(installer.render(chart, release, workspace, lock), spec.namespace()));
        spec.namespaceConfig().filter(config -> !config.equals(Metadata.NONE)).ifPresent(config -> {
            checkNeighbours(app, spec, values.inventory());
            Resource bare = Installer.namespace(spec.namespace(), app.toString());
            Resource own = resources.stream()
                    .filter(resource -> resource.id("").equals(bare.id("")))
                    .findFirst()
                    .orElse(bare);
            resources.remove(own);
            resources.add(0, config.applyTo(own));
        });
        return resources;
    }

    /** Apps that share a namespace would undo each other's labels for ever. */
    private static void checkNeighbours(Declared app, AppSpec spec, Inventory inventory) {
        JsonNode own = app.resource().object().at("/spec/namespaceConfig");
        inventory
                .all(AppSpec.GROUP, "App")
                .filter(other -> other.namespace().equals(app.namespace())
                        && other.resource()
                                .object()
                                .at("/spec/namespace")
                                .asText()
                                .equals(spec.namespace()))
                .forEach(other -> own.forEachEntry((part, entries) -> entries.forEachEntry((key, value) -> {
                    JsonNode theirs = other.resource()
                            .object()
                            .at("/spec/namespaceConfig")
                            .path(part)
                            .path(key);
                    if (!theirs.isMissingNode() && !theirs.equals(value)) {
                        throw app.field("spec").near("namespaceConfig").error("%s gives %s another value", other, key);
                    }
                })));
    }
}
