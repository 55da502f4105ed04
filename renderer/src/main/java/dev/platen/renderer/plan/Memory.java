package dev.platen.renderer.plan;

import dev.platen.core.record.AppId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.Event;
import dev.platen.core.record.Pauses;
import dev.platen.core.record.Receipt;
import dev.platen.core.record.Run;
import dev.platen.core.record.Scope;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** What the ledger says about each app, where its receipt cannot. */
final class Memory {

    /** The last render that left no receipt: it gave the same output, or failed. */
    private final ConcurrentMap<AppId, AppOutcome> latest = new ConcurrentHashMap<>();

    /** An epoch under which the receipt's remote inputs were resolved again, and had not moved. */
    private final ConcurrentMap<AppId, String> confirmed = new ConcurrentHashMap<>();

    private final Epochs epochs = new Epochs();

    private volatile Optional<String> lastCommit = Optional.empty();
    private final Pauses pauses = new Pauses();
    private final Approvals approvals = new Approvals();

    void learn(Run run) {
        hear(run.events());
        approvals.learn(run);
        run.source().ifPresent(source -> lastCommit = Optional.of(source.id()));
        run.apps().forEach(outcome -> {
            if (outcome instanceof AppOutcome.Unchanged same) {
                latest.put(same.app(), same);
                same.epoch().ifPresent(epoch -> confirmed.put(same.app(), epoch));
            } else if (outcome instanceof AppOutcome.Failed) {
                latest.put(outcome.app(), outcome);
            } else {
                latest.remove(outcome.app());
                confirmed.remove(outcome.app());
            }
        });
    }

    /** Takes note of the events that a run is about to answer. */
    void expect(List<Event> events) {
        hear(events);
        // A new process may have other limits, so any failure deserves another try. A retry is for those that may pass.
        boolean start = events.stream().anyMatch(event -> event.cause() instanceof Event.Start);
        boolean retry = events.stream().anyMatch(event -> event.cause() instanceof Event.Retry);
        latest.values()
                .removeIf(outcome -> outcome instanceof AppOutcome.Failed failed
                        && (start || (retry && failed.failure().mayPass())));
    }

    Optional<String> lastCommit() {
        return lastCommit;
    }

    boolean isPaused(Scope scope) {
        return pauses.cover(scope);
    }

    List<Pauses.Pause> pauses() {
        return pauses.all();
    }

    List<String> approvals() {
        return approvals.all();
    }

    private void hear(List<Event> events) {
        epochs.learn(events);
        pauses.learn(events);
        approvals.hear(events);
    }

    Optional<String> epoch(AppId app, Optional<Receipt> receipt) {
        return epochs.of(app).map(Epochs.Epoch::id).or(() -> receipt.flatMap(Receipt::epoch));
    }

    /** The remote inputs that a render under {@code epoch} is to keep. */
    Map<String, String> remotes(AppId app, Optional<Receipt> receipt, Optional<String> epoch) {
        return receipt.filter(last -> last.epoch().equals(epoch)
                        || Optional.ofNullable(confirmed.get(app)).equals(epoch))
                .map(Receipt::remotes)
                .or(() -> epochs.of(app).map(Epochs.Epoch::remotes))
                .orElse(Map.of());
    }

    /** Whether {@code revision} is known to give the output with this digest. */
    boolean gives(AppId app, String revision, String output) {
        return latest.get(app) instanceof AppOutcome.Unchanged same
                && same.revision().equals(revision)
                && same.output().equals(output);
    }

    /** How {@code revision} failed, unless it is time to try it again. */
    Optional<AppOutcome.Failed> failure(AppId app, String revision) {
        return latest.get(app) instanceof AppOutcome.Failed failed
                        && failed.revision().equals(Optional.of(revision))
                ? Optional.of(failed)
                : Optional.empty();
    }
}
