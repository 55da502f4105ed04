package dev.platen.ingest.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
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
    public Optional<Push> read(Webhook webhook) {
        JsonNode json = webhook.json();
        if (!Fields.text(json, "/eventType").equals("git.push")) {
            return Optional.empty();
        }
        return Optional.of(new Push(
                Fields.each(json, "/resource/refUpdates")
                        .map(update -> Fields.text(update, "/name"))
                        .toList(),
                Fields.sender(json, "/resource/pushedBy/uniqueName", "/resource/pushedBy/displayName"),
                Fields.firstText(json, "/id")));
    }
}
