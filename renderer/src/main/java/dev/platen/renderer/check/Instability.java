package dev.platen.renderer.check;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.ResourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What differs between two renders of the same inputs.
 *
 * @param places each as a resource and its field
 * @param secretValues those that are a Secret's value, as {@link Resource#secretValues()} names them
 */
public record Instability(List<String> places, List<String> secretValues) {

    public static final Instability NONE = new Instability(List.of(), List.of());

    private static final int PLACES_SHOWN = 8;

    public static Instability between(List<Resource> first, List<Resource> second, String namespace) {
        Map<ResourceId, Resource> again = Maps.uniqueIndex(second, resource -> resource.id(namespace));
        List<String> places = new ArrayList<>();
        List<String> secretValues = new ArrayList<>();
        for (Resource resource : first) {
            ResourceId id = resource.id(namespace);
            Resource twin = again.get(id);
            if (twin == null) {
                places.add(id + (id.content().isEmpty() ? " (metadata.name)" : ""));
                continue;
            }
            differences("", resource.object(), twin.object())
                    .forEach(field -> places.add(id + " (" + field.substring(1) + ")"));
            secretValues.addAll(Maps.difference(resource.secretValues(), twin.secretValues())
                    .entriesDiffering()
                    .keySet());
        }
        if (places.isEmpty() && first.size() != second.size()) {
            places.add("the number of resources");
        }
        return new Instability(List.copyOf(places), List.copyOf(secretValues));
    }

    /** Never with a value. */
    public Optional<String> complaint() {
        int more = places.size() - PLACES_SHOWN;
        return Optional.of(places)
                .filter(any -> !places.isEmpty())
                .map(all -> "the output differs from one render to the next: "
                        + all.stream().limit(PLACES_SHOWN).collect(joining(", "))
                        + (more > 0 ? " and " + more + " more" : ""));
    }

    private static Stream<String> differences(String path, JsonNode one, JsonNode other) {
        if (one.equals(other)) {
            return Stream.empty();
        } else if (one.isObject() && other.isObject()) {
            return Streams.concat(one.propertyStream(), other.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .flatMap(key -> differences(path + "." + key, one.path(key), other.path(key)));
        } else if (one.isArray() && other.isArray() && one.size() == other.size()) {
            return IntStream.range(0, one.size())
                    .boxed()
                    .flatMap(i -> differences(path + "[" + i + "]", one.get(i), other.get(i)));
        }
        return Stream.of(path);
    }
}
