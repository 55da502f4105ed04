package dev.platen.renderer.plan;

import dev.platen.core.record.AppId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Run;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/**
 * What the ledger says about each app's last render, where its receipt cannot: that a newer revision gave the same
 * output, or failed. Forgetting costs a render, and nothing more.
 */
final class Memory {

    private final ConcurrentMap<AppId, AppOutcome> latest = new ConcurrentHashMap<>();

    void learn(Run run) {
        run.apps().forEach(outcome -> {
            if (outcome instanceof AppOutcome.Unchanged || outcome instanceof AppOutcome.Failed) {
                latest.put(outcome.app(), outcome);
            } else {
                latest.remove(outcome.app());
            }
        });
    }

    /** Whether {@code revision} is known to give the output with this digest. */
    boolean gives(AppId app, String revision, String output) {
        return latest.get(app) instanceof AppOutcome.Unchanged same
                && same.revision().equals(revision)
                && same.output().equals(output);
    }

    /** The failure that {@code revision} is bound to give again. */
    Optional<Failure> failure(AppId app, String revision) {
        return latest.get(app) instanceof AppOutcome.Failed failed
                        && failed.revision().equals(Optional.of(revision))
                ? Optional.of(failed.failure()).filter(failure -> !failure.mayPass())
                : Optional.empty();
    }

    /** A new process may have other limits, so a failure deserves another try. */
    void forgetFailures() {
        latest.values().removeIf(AppOutcome.Failed.class::isInstance);
    }
}
