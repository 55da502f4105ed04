package dev.platen.ingest.webhook;

import dev.platen.core.record.Secret;
import java.util.List;
import java.util.Optional;

/** One kind of Git server: how it proves that a webhook is its own, and how it words a push. */
interface Provider {

    /** Takes the same time wherever a wrong proof differs from the right one. */
    boolean isAuthentic(Webhook webhook, Secret secret);

    /**
     * Empty for an event that is no push.
     *
     * @throws Fault if the webhook is malformed
     */
    Optional<Push> read(Webhook webhook);

    /** The full names of the refs that moved, and who moved them. */
    record Push(List<String> refs, String sender, Optional<String> delivery) {}
}
