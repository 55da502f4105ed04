package dev.platen.renderer.transform;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.manifest.Resource;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Fault;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A transform in its place in an app: what every one of them needs around it. */
public record Stage(String place, Transform.Step step) {
    /** Shorter values would match all over a message. */
    private static final int SHORTEST_SECRET = 4;

    /** A resource that comes out as it went in keeps its bytes. A failure names the place, and no Secret's value. */
    public List<Resource> apply(List<Resource> resources, Workspace workspace, Lock lock) throws IOException {
        Map<JsonNode, Resource> before =
                resources.stream().collect(toMap(Resource::object, resource -> resource, (first, second) -> first));
        try {
            return step.apply(resources, workspace, lock).stream()
                    .map(resource -> before.getOrDefault(resource.object(), resource))
                    .toList();
        } catch (Fault fault) {
            String message = resources.stream()
                    .flatMap(resource -> resource.secretValues().values().stream())
                    .map(JsonNode::asText)
                    .filter(value -> value.length() >= SHORTEST_SECRET)
                    .reduce(fault.failure().message(), (text, value) -> text.replace(value, "***"));
            throw new Fault(new Failure(fault.failure().kind(), place + ": " + message));
        }
    }
}
