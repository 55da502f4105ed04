package dev.platen.ingest.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.record.PullRequest;
import dev.platen.core.record.Secret;
import java.util.Optional;

/** One push may move several refs. */
final class BitbucketDataCenter implements Provider {

    private static final String EVENT = "X-Event-Key";
    private static final String PING = "diagnostics:ping";

    /** The "Test connection" button sends no signature. Such a ping passes, and has no effect. */
    @Override
    public boolean isAuthentic(Webhook webhook, Secret secret) {
        Optional<String> signature = webhook.header("X-Hub-Signature");
        return signature.isEmpty()
                ? webhook.header(EVENT).equals(Optional.of(PING))
                : Signatures.matchesHex(signature, "sha256=", secret, webhook.body());
    }

    @Override
    public Optional<Notice> read(Webhook webhook) {
        String event = webhook.requiredHeader(EVENT);
        if (event.equals(PING)) {
            return Optional.empty();
        }
        JsonNode json = webhook.json();
        if (event.matches("pr:(opened|from_ref_updated|modified|merged|declined|deleted)")) {
            return Optional.of(proposal(json, !event.matches("pr:(merged|declined|deleted)")));
        } else if (!event.equals("repo:refs_changed")) {
            return Optional.empty();
        }
        return Optional.of(new Notice.Push(
                Fields.each(json, "/changes")
                        .map(change -> Fields.text(change, "/ref/id"))
                        .toList(),
                Fields.sender(json, "/actor/name"),
                webhook.header("X-Request-Id")));
    }

    private static Notice proposal(JsonNode json, boolean open) {
        int number = Fields.number(json, "/pullRequest/id");
        boolean fork = Fields.isFork(json, "/pullRequest/fromRef/repository/id", "/pullRequest/toRef/repository/id");
        return new Notice.Proposal(
                Fields.ref(json, "/pullRequest/toRef/id"),
                new PullRequest(
                        number,
                        Fields.title(json.path("pullRequest")),
                        fork
                                ? "refs/pull-requests/%d/from".formatted(number)
                                : Fields.ref(json, "/pullRequest/fromRef/id"),
                        Fields.text(json, "/pullRequest/fromRef/latestCommit"),
                        fork),
                open,
                Fields.sender(json, "/actor/name"));
    }
}
