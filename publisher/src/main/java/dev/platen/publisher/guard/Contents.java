package dev.platen.publisher.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.manifest.Manifests;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.ResourceId;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Folder;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Receipt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one version of a folder has Argo CD apply. */
record Contents(List<Placed> resources, Map<String, JsonNode> secretValues, Optional<Receipt> receipt) {

    static final Contents NOTHING = new Contents(List.of(), Map.of(), Optional.empty());

    /** {@code place} is the digest of the namespace that it goes to. It is absent if its app names none. */
    record Placed(ResourceId id, Optional<String> place) {

        boolean hasTheNameOf(Placed other) {
            return List.of(id.group(), id.kind(), id.name())
                    .equals(List.of(other.id.group(), other.id.kind(), other.id.name()));
        }

        boolean is(Placed other) {
            return hasTheNameOf(other) && place.isPresent() && place.equals(other.place);
        }

        boolean mayBe(Placed other) {
            return hasTheNameOf(other) && (place.isEmpty() || other.place.isEmpty() || place.equals(other.place));
        }
    }

    static Contents of(Folder folder, Optional<Receipt> receipt) {
        List<Placed> resources = new ArrayList<>();
        Map<String, JsonNode> secretValues = new HashMap<>();
        folder.manifests().forEach((name, text) -> {
            for (Resource resource : read(name, text)) {
                ResourceId id = resource.id("");
                boolean byDefault = id.namespace().isEmpty() && !resource.isClusterScoped();
                resources.add(new Placed(
                        id,
                        byDefault ? receipt.flatMap(Receipt::destination) : Optional.of(Ids.sha256(id.namespace()))));
                secretValues.putAll(resource.secretValues());
            }
        });
        return new Contents(resources, secretValues, receipt);
    }

    boolean isRandom(String secretValue) {
        return receipt.filter(present -> present.randomSecrets().contains(secretValue))
                .isPresent();
    }

    /** A file that someone has edited until it cannot be read holds nothing that Argo CD applies. */
    private static List<Resource> read(String name, String text) {
        try {
            return Manifests.read(name, text.getBytes(UTF_8));
        } catch (Fault unreadable) {
            return List.of();
        }
    }
}
