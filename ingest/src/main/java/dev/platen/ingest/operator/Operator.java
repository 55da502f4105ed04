package dev.platen.ingest.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.platen.core.record.Event;
import dev.platen.core.record.Json;
import dev.platen.core.topic.Outbox;
import dev.platen.ingest.Intake;
import dev.platen.ingest.Reply;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;

/** Turns an operator's requests into events. The caller has checked the token. */
public final class Operator {

    /** {@code sender} is the name that the client gives; the token is what vouches for the request. */
    public record Refresh(
            Optional<String> environment, Optional<String> app, Optional<String> reason, Optional<String> sender) {}

    private static final Set<String> FIELDS = Set.of("environment", "app", "reason", "sender");

    private final Set<String> pipelines;
    private final Intake intake;

    public Operator(Set<String> pipelines, Outbox outbox) {
        this.pipelines = Set.copyOf(pipelines);
        this.intake = new Intake(outbox);
    }

    public CompletionStage<Reply> refresh(String pipeline, byte[] body) {
        if (!pipelines.contains(pipeline)) {
            return Reply.now(404, "no such pipeline; there are " + String.join(", ", new TreeSet<>(pipelines)));
        }
        byte[] json = body.length == 0 ? "{}".getBytes(UTF_8) : body;
        // A misspelt field would widen the refresh to the whole pipeline.
        return Json.tryRead(json, ObjectNode.class)
                .filter(fields -> fields.propertyStream().allMatch(field -> FIELDS.contains(field.getKey())))
                .flatMap(any -> Json.tryRead(json, Refresh.class))
                .map(request -> intake.accept(Event.now(
                        pipeline,
                        "api-token"
                                + request.sender()
                                        .map(name -> " (" + Intake.clip(name) + ")")
                                        .orElse(""),
                        new Event.Refresh(
                                request.environment().map(Intake::clip),
                                request.app().map(Intake::clip),
                                request.reason().map(Intake::clip)))))
                .orElseGet(() -> Reply.now(
                        400, "the body must be a JSON object with any of environment, app, reason and sender"));
    }
}
