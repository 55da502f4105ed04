package dev.platen.ingest.webhook;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import dev.platen.core.record.Event;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Pipeline;
import dev.platen.core.topic.Outbox;
import dev.platen.core.topic.Topic;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.eclipse.jgit.lib.Constants;

/** Turns authentic pushes into events. */
public final class Webhooks {

    /** Gitea gives up after five seconds, and never tries again. */
    private static final Duration PATIENCE = Duration.ofMillis(3500);

    private static final int MAX_FIELD = 200;

    private final Map<String, Provider> providers;
    private final Map<String, Pipeline> pipelines;
    private final Outbox outbox;

    public record Reply(int status, String text) {}

    public Webhooks(Collection<Pipeline> pipelines, Outbox outbox, Clock clock) {
        this.providers = Map.of(
                "github", new GitHub(),
                "gitlab", new GitLab(clock),
                "gitea", new Gitea(),
                "bitbucket", new BitbucketCloud(),
                "bitbucket-dc", new BitbucketDataCenter(),
                "azure", new AzureDevOps());
        this.pipelines = Maps.uniqueIndex(pipelines, Pipeline::name);
        this.outbox = outbox;
    }

    /** Never fails, and says 202 only once the broker has the event. */
    public CompletionStage<Reply> receive(String providerName, String pipelineName, Webhook webhook) {
        Provider provider = providers.get(providerName);
        Pipeline pipeline = pipelines.get(pipelineName);
        if (provider == null) {
            return reply(404, "no such provider; there are " + String.join(", ", new TreeSet<>(providers.keySet())));
        }
        if (pipeline == null) {
            return reply(404, "no such pipeline");
        }
        if (pipeline.webhookSecret()
                .filter(secret -> provider.isAuthentic(webhook, secret))
                .isEmpty()) {
            return reply(401, "not authentic: the webhook's secret must be the pipeline's webhook-secret");
        }
        Optional<Provider.Push> push;
        try {
            push = provider.read(webhook);
        } catch (Fault malformed) {
            return reply(400, malformed.failure().message());
        }
        return push.filter(moved -> moved.refs().contains(Constants.R_HEADS + pipeline.branch()))
                .map(moved -> send(Event.now(
                        pipeline.name(),
                        clip(moved.sender()),
                        new Event.Push(providerName, moved.delivery().map(Webhooks::clip)))))
                .orElseGet(() -> reply(200, "ignored: not a push to " + pipeline.branch()));
    }

    private CompletionStage<Reply> send(Event event) {
        return outbox.send(Topic.EVENTS, event)
                .thenApply(sent -> new Reply(202, "accepted as event " + event.id()))
                .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failed -> new Reply(503, "the broker did not take the event; try again"));
    }

    private static String clip(String text) {
        return Ascii.truncate(CharMatcher.javaIsoControl().replaceFrom(text, ' '), MAX_FIELD, "…");
    }

    private static CompletionStage<Reply> reply(int status, String text) {
        return CompletableFuture.completedStage(new Reply(status, text));
    }
}
