package dev.platen.ingest.webhook;

import com.fasterxml.jackson.databind.JsonNode;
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
    public Optional<Push> read(Webhook webhook) {
        JsonNode json = webhook.json();
        if (!webhook.requiredHeader("X-GitHub-Event").equals("push")) {
            return Optional.empty();
        }
        return Optional.of(new Push(
                List.of(Fields.text(json, "/ref")),
                Fields.sender(json, "/sender/login", "/pusher/name"),
                webhook.header("X-GitHub-Delivery")));
    }
}
