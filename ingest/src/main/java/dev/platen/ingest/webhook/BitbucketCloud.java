package dev.platen.ingest.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.record.PullRequest;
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
    public Optional<Notice> read(Webhook webhook) {
        JsonNode json = webhook.json();
        String event = webhook.requiredHeader("X-Event-Key");
        if (!event.equals("repo:push")) {
            return event.matches("pullrequest:(created|updated|fulfilled|rejected)")
                    ? proposal(json, event)
                    : Optional.empty();
        }
        List<String> refs = Fields.each(json, "/push/changes")
                .map(change -> change.hasNonNull("new") ? change.path("new") : change.path("old"))
                .filter(ref -> Fields.text(ref, "/type").equals("branch"))
                .map(branch -> Constants.R_HEADS + Fields.text(branch, "/name"))
                .toList();
        return Optional.of(new Notice.Push(refs, sender(json), webhook.header("X-Request-UUID")));
    }

    /** Empty for a fork, whose commits are not in the repo. */
    private static Optional<Notice> proposal(JsonNode json, String event) {
        var pull = new PullRequest(
                Fields.number(json, "/pullrequest/id"),
                Fields.title(json.path("pullrequest")),
                Fields.ref(json, "/pullrequest/source/branch/name"),
                Fields.text(json, "/pullrequest/source/commit/hash"),
                Fields.isFork(json, "/pullrequest/source/repository/uuid", "/pullrequest/destination/repository/uuid"));
        return Optional.<Notice>of(new Notice.Proposal(
                        Fields.ref(json, "/pullrequest/destination/branch/name"),
                        pull,
                        event.matches(".*(created|updated)"),
                        sender(json)))
                .filter(any -> !pull.fork());
    }

    private static String sender(JsonNode json) {
        return Fields.sender(json, "/actor/nickname", "/actor/username", "/actor/display_name");
    }
}
