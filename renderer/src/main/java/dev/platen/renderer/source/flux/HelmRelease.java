package dev.platen.renderer.source.flux;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Ids;
import dev.platen.renderer.cluster.Confidences;
import dev.platen.renderer.cluster.Declared;
import dev.platen.renderer.cluster.Installer;
import dev.platen.renderer.cluster.Inventory;
import dev.platen.renderer.cluster.Layers;
import dev.platen.renderer.cluster.SetPath;
import dev.platen.renderer.config.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A HelmRelease's name and values, as helm-controller works them out. */
record HelmRelease(Declared object, Specs.HelmRelease spec) {
    private static final int MAX_NAME = 53;

    private record Single(SetPath path, JsonNode value, String layer) {}

    static HelmRelease of(Declared object) {
        return new HelmRelease(object, object.field("spec").as(Specs.HelmRelease.class));
    }

    String name() {
        String name = spec.releaseName()
                .filter(given -> !given.isEmpty())
                .orElse(target().map(namespace -> namespace + "-").orElse("") + object.name());
        return name.length() > MAX_NAME
                ? name.substring(0, 40) + "-" + Ids.sha256(name).substring(0, 12)
                : name;
    }

    Optional<String> target() {
        return spec.targetNamespace().filter(given -> !given.isEmpty());
    }

    String namespace() {
        return target().orElse(object.namespace());
    }

    Set<Installer.Skip> skipped() {
        Optional<Specs.Install> install = spec.install();
        return Maps.filterValues(
                        Map.of(
                                Installer.Skip.CRDS,
                                        install.filter(given -> given.crds()
                                                        .map("Skip"::equals)
                                                        .orElse(given.skipCRDs()))
                                                .isPresent(),
                                Installer.Skip.HOOKS,
                                        install.filter(Specs.Install::disableHooks)
                                                .isPresent(),
                                Installer.Skip.SCHEMA,
                                        install.filter(Specs.Install::disableSchemaValidation)
                                                .isPresent(),
                                Installer.Skip.TESTS,
                                        spec.test().filter(Specs.Tests::enable).isEmpty()),
                        skip -> skip)
                .keySet();
    }

    /** The references in order, then the inline values. As Flux's documentation has it, a {@code targetPath} beats those too. */
    Layers values(Inventory inventory, Confidences confidences) {
        var layers = new Layers();
        List<Single> singles = new ArrayList<>();
        for (Field field : spec.valuesFrom()) {
            Specs.DataRef reference = field.as(Specs.DataRef.class);
            String key = reference.valuesKey().orElse("values.yaml");
            reference.find(field, object.namespace(), inventory).ifPresent(holder -> {
                String text = confidences.entries(holder).get(key);
                if (text == null && !reference.optional()) {
                    throw field.error("%s has no key %s", holder, key);
                } else if (text != null && reference.targetPath().isEmpty()) {
                    layers.add(Layers.from(holder, key, text, key, confidences));
                } else if (text != null) {
                    JsonNode value = Fault.at(field.place(), () -> SetPath.value(text));
                    var single = new Single(
                            Fault.at(
                                    field.place(),
                                    () -> SetPath.parse(reference.targetPath().get())),
                            holder.resource().isSecret() ? confidences.take(value, holder.toString()) : value,
                            holder + " (" + key + ")");
                    layers.set(single.path(), single.value(), single.layer());
                    singles.add(single);
                }
            });
        }
        singles.removeIf(single -> !single.path().get(layers.values()).equals(single.value()));
        spec.values().ifPresent(inline -> layers.add(Layers.of(inline, "spec.values")));
        singles.forEach(single -> layers.set(single.path(), single.value(), single.layer()));
        return layers;
    }
}
