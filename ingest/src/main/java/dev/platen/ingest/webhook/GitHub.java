package dev.platen.ingest.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.record.PullRequest;
import dev.platen.core.record.Secret;
import java.util.List;
import java.util.Optional;

/** Signs the raw body, also when that is a form. */
final class GitHub implements Provider {

    @Override
    public boolean isAuthentic(Webhook webhook, Secret secret) {
        return Signatures.matchesHex(webhook.header("X-Hub-Signature-256"), "sha256=", secret, webhook.body());
    }

    @Override
    public Optional<Notice> read(Webhook webhook) {
        JsonNode json = webhook.json();
        String event = webhook.requiredHeader("X-GitHub-Event");
        if (!event.equals("push")) {
            return event.equals("pull_request") ? proposal(json) : Optional.empty();
        }
        return Optional.of(new Notice.Push(
                List.of(Fields.text(json, "/ref")),
                Fields.sender(json, "/sender/login", "/pusher/name"),
                webhook.header("X-GitHub-Delivery")));
    }

    /** Gitea's payload is the same, but for the spelling of an action and of a changed base. */
    static Optional<Notice> proposal(JsonNode json) {
        String action = Fields.text(json, "/action");
        boolean retargeted = action.equals("edited")
                && (json.path("changes").has("base") || json.path("changes").has("ref"));
        if (!retargeted && !action.matches("opened|reopened|synchronized?|closed")) {
            return Optional.empty();
        }
        int number = Fields.number(json, "/number");
        boolean fork = Fields.isFork(json, "/pull_request/head/repo/id", "/pull_request/base/repo/id");
        return Optional.of(new Notice.Proposal(
                Fields.ref(json, "/pull_request/base/ref"),
                new PullRequest(
                        number,
                        Fields.title(json.path("pull_request")),
                        fork ? "refs/pull/%d/head".formatted(number) : Fields.ref(json, "/pull_request/head/ref"),
                        Fields.text(json, "/pull_request/head/sha"),
                        fork),
                !json.at("/pull_request/state").asText().equals("closed") && !action.equals("closed"),
                Fields.sender(json, "/sender/login")));
    }
}
