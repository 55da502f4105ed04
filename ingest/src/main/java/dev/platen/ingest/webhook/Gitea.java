package dev.platen.ingest.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Secret;
import java.util.List;
import java.util.Optional;

/** Gitea and Forgejo. They sign the JSON, not the form around it. */
final class Gitea implements Provider {

    @Override
    public boolean isAuthentic(Webhook webhook, Secret secret) {
        return Signatures.matchesHex(header(webhook, "Signature"), "", secret, webhook.payload());
    }

    @Override
    public Optional<Notice> read(Webhook webhook) {
        JsonNode json = webhook.json();
        String event = header(webhook, "Event").orElseThrow(() -> Fault.user("the header X-Gitea-Event is missing"));
        if (!event.equals("push")) {
            return event.equals("pull_request") ? GitHub.proposal(json) : Optional.empty();
        }
        return Optional.of(new Notice.Push(
                List.of(Fields.text(json, "/ref")),
                Fields.sender(json, "/sender/login", "/pusher/login", "/pusher/username"),
                header(webhook, "Delivery")));
    }

    private static Optional<String> header(Webhook webhook, String name) {
        return webhook.header("X-Forgejo-" + name).or(() -> webhook.header("X-Gitea-" + name));
    }
}
