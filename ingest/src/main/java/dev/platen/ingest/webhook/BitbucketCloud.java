package dev.platen.ingest.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.record.Secret;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;

/** One push may move several refs, each given by its short name and type. */
final class BitbucketCloud implements Provider {

    @Override
    public boolean isAuthentic(Webhook webhook, Secret secret) {
        return Signatures.matchesHex(webhook.header("X-Hub-Signature"), "sha256=", secret, webhook.body());
    }

    @Override
    public Optional<Push> read(Webhook webhook) {
        JsonNode json = webhook.json();
        if (!webhook.requiredHeader("X-Event-Key").equals("repo:push")) {
            return Optional.empty();
        }
        List<String> refs = Fields.each(json, "/push/changes")
                .map(change -> change.hasNonNull("new") ? change.path("new") : change.path("old"))
                .filter(ref -> Fields.text(ref, "/type").equals("branch"))
                .map(branch -> Constants.R_HEADS + Fields.text(branch, "/name"))
                .toList();
        return Optional.of(new Push(
                refs,
                Fields.sender(json, "/actor/nickname", "/actor/username", "/actor/display_name"),
                webhook.header("X-Request-UUID")));
    }
}
