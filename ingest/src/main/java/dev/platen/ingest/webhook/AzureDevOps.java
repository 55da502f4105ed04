package dev.platen.ingest.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.platen.core.record.PullRequest;
import dev.platen.core.record.Secret;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Signs nothing: the secret is the password of Basic authentication, under any user name. */
final class AzureDevOps implements Provider {

    private static final Pattern BASIC = Pattern.compile("(?i)Basic +(\\S+)");

    @Override
    public boolean isAuthentic(Webhook webhook, Secret secret) {
        return webhook.header("Authorization")
                .map(BASIC::matcher)
                .filter(Matcher::matches)
                .flatMap(basic -> Signatures.fromBase64(basic.group(1)))
                .map(bytes -> new String(bytes, UTF_8))
                .filter(login -> secret.matches(login.substring(login.indexOf(':') + 1)))
                .isPresent();
    }

    @Override
    public Optional<Notice> read(Webhook webhook) {
        JsonNode json = webhook.json();
        String event = Fields.text(json, "/eventType");
        if (!event.equals("git.push")) {
            return Optional.of(json)
                    .filter(any -> event.matches("git\\.pullrequest\\.(created|updated|merged)"))
                    .map(AzureDevOps::proposal);
        }
        return Optional.of(new Notice.Push(
                Fields.each(json, "/resource/refUpdates")
                        .map(update -> Fields.text(update, "/name"))
                        .toList(),
                Fields.sender(json, "/resource/pushedBy/uniqueName", "/resource/pushedBy/displayName"),
                Fields.firstText(json, "/id")));
    }

    /** Of a fork, the repo has only a trial merge. */
    private static Notice proposal(JsonNode json) {
        int number = Fields.number(json, "/resource/pullRequestId");
        boolean fork = json.path("resource").hasNonNull("forkSource");
        return new Notice.Proposal(
                Fields.ref(json, "/resource/targetRefName"),
                new PullRequest(
                        number,
                        Fields.title(json.path("resource")),
                        fork ? "refs/pull/%d/merge".formatted(number) : Fields.ref(json, "/resource/sourceRefName"),
                        Fields.text(json, "/resource/lastMergeSourceCommit/commitId"),
                        fork),
                Fields.text(json, "/resource/status").equals("active"),
                Fields.sender(json, "/resource/createdBy/uniqueName", "/resource/createdBy/displayName"));
    }
}
