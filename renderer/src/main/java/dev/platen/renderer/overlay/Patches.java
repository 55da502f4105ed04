package dev.platen.renderer.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One Kustomization's {@code spec.patches}. An overlay's own go last, in place of any equal ones that it finds, so a
 * second application changes nothing.
 */
final class Patches {
    private final ObjectNode kustomization;
    private final List<JsonNode> found;
    private final List<JsonNode> added = new ArrayList<>();

    Patches(ObjectNode kustomization) {
        JsonNode patches = kustomization.at("/spec/patches");
        if (!patches.isArray() && !patches.isMissingNode() && !patches.isNull()) {
            throw Fault.user(
                    "Kustomization %s: spec.patches must be a list",
                    kustomization.at("/metadata/name").asText());
        }
        this.kustomization = kustomization;
        this.found = Lists.newArrayList(patches);
    }

    Optional<String> targetNamespace() {
        return Steps.given(Optional.of(kustomization.at("/spec/targetNamespace").asText("")));
    }

    void add(Map<String, String> target, JsonNode patch) {
        ObjectNode entry = kustomization.objectNode();
        target.forEach(entry.putObject("target")::put);
        added.add(entry.put("patch", Yaml.write(patch)));
    }

    /** Kustomize replaces a custom resource's list, so one patch holds all: the release's own, other patches', and these. */
    void refer(Release release, List<JsonNode> own, List<Steps.ValuesRef> more) {
        Map<List<String>, JsonNode> references = new LinkedHashMap<>();
        Streams.concat(
                        own.stream(),
                        Stream.concat(found.stream(), added.stream())
                                .filter(entry -> release.isReachedBy(entry.path("target"), content(entry)))
                                .flatMap(entry -> references(content(entry))),
                        more.stream().map(Json::tree))
                .forEach(reference -> references.put(Steps.ValuesRef.identity(reference), reference));
        Predicate<JsonNode> superseded = entry -> entry.path("target").equals(Json.tree(release.target()))
                && content(entry)
                        .equals(release.patch(references(content(entry)).toList()));
        found.removeIf(superseded);
        added.removeIf(superseded);
        add(release.target(), release.patch(references.values()));
    }

    void write() {
        Function<JsonNode, List<JsonNode>> meaning = entry -> List.of(entry.path("target"), content(entry));
        List<List<JsonNode>> ours = Lists.transform(added, meaning::apply);
        List<JsonNode> all = Stream.concat(
                        found.stream().filter(entry -> !ours.contains(meaning.apply(entry))), added.stream())
                .toList();
        if (!all.stream()
                .map(meaning)
                .toList()
                .equals(kustomization
                        .at("/spec/patches")
                        .valueStream()
                        .map(meaning)
                        .toList())) {
            Resource.mapping(kustomization, "spec").putArray("patches").addAll(all);
        }
    }

    private static Stream<JsonNode> references(JsonNode patch) {
        return Stream.concat(
                patch.at("/spec/valuesFrom").valueStream(),
                patch.valueStream()
                        .filter(operation -> operation.path("path").asText().matches("/spec/valuesFrom(/[-\\d]+)?")
                                && operation.has("value")
                                && !operation.path("op").asText().equals("test"))
                        .map(operation -> operation.path("value"))
                        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value)));
    }

    /** A patch that cannot be read is Kustomize's to report. */
    private static JsonNode content(JsonNode entry) {
        try {
            return Yaml.read("patch", entry.path("patch").asText().getBytes(UTF_8))
                    .json();
        } catch (Fault unreadable) {
            return entry.path("patch");
        }
    }
}
