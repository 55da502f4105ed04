package dev.platen.renderer.source.giantswarm;

import dev.platen.renderer.cluster.Confidences;
import dev.platen.renderer.cluster.Declared;
import dev.platen.renderer.cluster.Inventory;
import dev.platen.renderer.cluster.Layers;
import dev.platen.renderer.config.Field;
import dev.platen.renderer.source.giantswarm.AppSpec.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Merges an App's values as app-operator does: the ConfigMaps in order, the Secrets apart, then those over these. */
record AppValues(
        Declared app,
        AppSpec spec,
        CatalogSpec catalog,
        Inventory inventory,
        boolean platformDefaults,
        Confidences confidences) {
    private static final int CLUSTER = 50;
    private static final int USER = 100;

    private record Layer(int priority, String role, Declared holder) {}

    Layers merge() {
        return chain(Kind.CONFIG_MAP).add(chain(Kind.SECRET));
    }

    /** The sort is stable, so an extra at 50 or 100 loses to the fixed layer, and among extras the later one wins. */
    private Layers chain(Kind kind) {
        List<Layer> layers = new ArrayList<>();
        for (Field field : spec.extraConfigs()) {
            AppSpec.Extra extra = field.as(AppSpec.Extra.class);
            if (extra.is(kind)) {
                layers.add(new Layer(
                        extra.rank(),
                        "extraConfigs, priority " + extra.rank(),
                        inventory.get("", kind.kind, extra.namespace(), extra.name(), field)));
            }
        }
        fixed(catalog.config(), kind).ifPresent(holder -> layers.add(new Layer(0, "catalog", holder)));
        fixed(spec.config(), kind).ifPresent(holder -> layers.add(new Layer(CLUSTER, "config", holder)));
        fixed(spec.userConfig(), kind)
                .or(() -> defaultUserConfig(kind))
                .ifPresent(holder -> layers.add(new Layer(USER, "userConfig", holder)));
        clusterValues(kind)
                .filter(holder -> layers.stream().map(Layer::holder).noneMatch(holder::equals))
                .ifPresent(holder -> layers.add(0, new Layer(1, "the cluster's values", holder)));
        var merged = new Layers();
        layers.stream()
                .sorted(Comparator.comparingInt(Layer::priority))
                .map(this::read)
                .forEach(merged::add);
        return merged;
    }

    private Layers read(Layer layer) {
        Map<String, String> entries = confidences.entries(layer.holder());
        if (entries.size() > 1) {
            throw layer.holder()
                    .error(
                            "data has the keys %s, and an App's values need exactly one",
                            String.join(", ", entries.keySet()));
        }
        return entries.entrySet().stream()
                .map(entry -> Layers.from(layer.holder(), entry.getKey(), entry.getValue(), layer.role(), confidences))
                .findFirst()
                .orElseGet(Layers::new);
    }

    private Optional<Declared> fixed(Optional<AppSpec.Config> config, Kind kind) {
        return config.flatMap(given -> given.of(kind)).map(field -> {
            AppSpec.Named named = field.as(AppSpec.Named.class);
            return inventory.get(
                    "", kind.kind, named.namespace().orElseThrow(), named.name().orElseThrow(), field);
        });
    }

    private Optional<Declared> defaultUserConfig(Kind kind) {
        return inventory
                .find(
                        "",
                        kind.kind,
                        "giantswarm",
                        app.name() + (kind == Kind.SECRET ? "-user-secrets" : "-user-values"))
                .filter(any -> platformDefaults);
    }

    private Optional<Declared> clusterValues(Kind kind) {
        return spec.cluster(app)
                .filter(any -> platformDefaults && kind == Kind.CONFIG_MAP)
                .map(cluster ->
                        inventory.get("", kind.kind, app.namespace(), cluster + "-cluster-values", app.field("spec")));
    }
}
