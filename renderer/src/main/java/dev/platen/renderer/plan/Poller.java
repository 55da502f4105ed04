package dev.platen.renderer.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.platen.core.record.Event;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Pipeline;
import dev.platen.core.record.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Decides when a pipeline needs an event that nobody sent: at the start, after a run that left work undone, and when a
 * repo has moved. It goes by the ledger alone, so any planner can carry on where another stopped.
 */
final class Poller {

    private static final Duration FIRST_BACK_OFF = Duration.ofSeconds(1);
    private static final Duration MAX_BACK_OFF = Duration.ofMinutes(5);

    /** {@code since} is when the back-off last started over, or grew. */
    private record Latest(Run run, int failuresInARow, Instant since) {

        Instant retryAt() {
            long factor = 1L << Math.min(failuresInARow - 1, 20);
            return since.plus(Comparators.min(FIRST_BACK_OFF.multipliedBy(factor), MAX_BACK_OFF));
        }

        /** A run that only repeats known failures, without trying again, must not put the retry off. */
        Latest then(Run next, Instant now) {
            if (!next.needsRetry() || !run.unfinished().containsAll(next.unfinished())) {
                return first(next, now);
            }
            boolean tried = next.events().stream().anyMatch(event -> event.cause() instanceof Event.Retry);
            return tried ? new Latest(next, failuresInARow + 1, now) : new Latest(next, failuresInARow, since);
        }

        static Latest first(Run run, Instant now) {
            return new Latest(run, run.needsRetry() ? 1 : 0, now);
        }
    }

    private final Pipeline pipeline;
    private final Predicate<Run> isCurrent;
    private final Supplier<Instant> clock;
    private final AtomicReference<Optional<Latest>> latest = new AtomicReference<>(Optional.empty());
    private Optional<Instant> polled = Optional.empty();
    private String retried = "";

    /** {@code isCurrent} asks the remotes, and throws a {@link Fault} if they do not answer. */
    Poller(Pipeline pipeline, Predicate<Run> isCurrent, Supplier<Instant> clock) {
        this.pipeline = pipeline;
        this.isCurrent = isCurrent;
        this.clock = clock;
    }

    /** May be called from another thread than the rest. */
    void learn(Run run) {
        latest.updateAndGet(before -> Optional.of(
                before.map(last -> last.then(run, clock.get())).orElseGet(() -> Latest.first(run, clock.get()))));
    }

    Optional<Event> due() {
        return cause(clock.get()).map(cause -> Event.now(pipeline.name(), Event.PLATEN, cause));
    }

    /** Every planner asks for the same retry. One run answers them all. */
    boolean stillMatters(Event event) {
        return !(event.cause() instanceof Event.Retry retry)
                || latest().filter(last -> !last.run().id().equals(retry.run())).isEmpty();
    }

    private Optional<Event.Cause> cause(Instant now) {
        if (polled.isEmpty()) {
            polled = Optional.of(now);
            retried = latest().map(last -> last.run().id()).orElse("");
            return Optional.of(new Event.Start());
        }
        Latest last = latest().orElse(null);
        if (last == null) {
            return Optional.empty();
        }
        if (last.failuresInARow() > 0
                && !now.isBefore(last.retryAt())
                && !retried.equals(last.run().id())) {
            retried = last.run().id();
            return Optional.of(new Event.Retry(retried));
        }
        if (pipeline.pollInterval().isZero() || now.isBefore(polled.get().plus(pipeline.pollInterval()))) {
            return Optional.empty();
        }
        polled = Optional.of(now);
        return hasMoved(last.run()) ? Optional.of(new Event.Poll()) : Optional.empty();
    }

    /** A remote that stops or starts answering has moved, too: a run puts that on record. */
    private boolean hasMoved(Run run) {
        boolean wasUnreadable = run.failure().filter(Failure::mayPass).isPresent();
        try {
            return !isCurrent.test(run) || wasUnreadable;
        } catch (Fault unreadable) {
            return !wasUnreadable;
        }
    }

    private Optional<Latest> latest() {
        return requireNonNull(latest.get());
    }
}
