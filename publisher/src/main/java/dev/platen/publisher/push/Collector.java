package dev.platen.publisher.push;

import dev.platen.core.record.AppId;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Job;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Position;
import dev.platen.core.record.Result;
import dev.platen.core.record.Run;
import dev.platen.core.record.RunRecord;
import dev.platen.core.topic.Delivery;
import dev.platen.core.topic.Lane;
import dev.platen.core.topic.Outbox;
import dev.platen.core.topic.RunTag;
import dev.platen.core.topic.Topic;
import dev.platen.publisher.tree.Received;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Gathers one pipeline's plans and results in topic order, and closes each run in the ledger. No record is acknowledged
 * before that. What happens to a run depends on the topic alone, so every publisher that reads it decides alike.
 */
final class Collector implements AutoCloseable {

    private static final Duration TICK = Duration.ofSeconds(1);

    private final class OpenRun {

        final Plan plan;
        final Position position;
        final Set<AppId> missing;
        final Map<AppId, Received> results = new HashMap<>();
        final List<Delivery<RunRecord>> held = new ArrayList<>();
        Instant deadline = Instant.now().plus(patience);

        OpenRun(Plan plan, Position position) {
            this.plan = plan;
            this.position = position;
            this.missing = plan.jobs().stream().map(Job::app).collect(Collectors.toCollection(HashSet::new));
        }
    }

    private final Optional<Publisher> publisher;
    private final ClosedRuns closed;
    private final Outbox outbox;
    private final Duration patience;
    private final Consumer<Run> report;
    private final Lane lane;
    private Optional<OpenRun> open = Optional.empty();

    /**
     * Starts the pipeline's lane.
     *
     * @param publisher absent if this process has no such pipeline
     * @param patience how long a run may go without a new result
     */
    Collector(
            String pipeline,
            Optional<Publisher> publisher,
            ClosedRuns closed,
            Outbox outbox,
            Duration patience,
            Consumer<Run> report) {
        this.report = report;
        this.publisher = publisher;
        this.closed = closed;
        this.outbox = outbox;
        this.patience = patience;
        this.lane = new Lane("publisher-" + pipeline);
        lane.every(
                TICK,
                () -> open.filter(run -> Instant.now().isAfter(run.deadline)).ifPresent(this::expire));
    }

    void take(Delivery<RunRecord> delivery) {
        lane.run(() -> {
            try (var tag = new RunTag(delivery.value().run())) {
                collect(delivery);
            }
        });
    }

    @Override
    public void close() {
        lane.close();
    }

    private void collect(Delivery<RunRecord> delivery) {
        RunRecord record = delivery.value();
        if (record instanceof Plan plan && runOf(record).isEmpty() && !closed.contains(plan, delivery.position())) {
            // Its planner is gone, and some of its jobs may never have been sent.
            open.ifPresent(earlier -> fail(earlier, "replaced by run " + plan.run()));
            open = Optional.of(new OpenRun(plan, delivery.position()));
        }
        OpenRun run = runOf(record).orElse(null);
        if (run == null) {
            delivery.acknowledge();
            return;
        }
        run.held.add(delivery);
        if (record instanceof Result result && run.missing.remove(result.app())) {
            run.results.put(result.app(), new Received(result, delivery.position()));
            run.deadline = Instant.now().plus(patience);
        }
        if (run.missing.isEmpty()) {
            publisher.ifPresentOrElse(
                    present -> finish(run, run.plan.failure(), () -> present.publish(run.plan, run.results)),
                    () -> fail(run, "a publisher has no pipeline " + run.plan.pipeline()));
        }
    }

    private Optional<OpenRun> runOf(RunRecord record) {
        return open.filter(run -> run.plan.run().equals(record.run()));
    }

    /** The deadline goes through the topic like any result, so it is the same for every reader. */
    private void expire(OpenRun run) {
        if (closed.contains(run.plan, run.position)) {
            release(run);
            return;
        }
        var late = Failure.passing(
                "no worker answered within %d s (platen.limits.result-wait)".formatted(patience.toSeconds()));
        outbox.insist(
                Topic.RESULTS,
                run.missing.stream()
                        .<RunRecord>map(
                                app -> new Result.Failed(run.plan.pipeline(), run.plan.run(), app, late, Map.of()))
                        .toList());
        run.deadline = Instant.now().plus(patience);
    }

    private void fail(OpenRun run, String why) {
        finish(run, Optional.of(Failure.passing(why)), List::of);
    }

    private void finish(OpenRun run, Optional<Failure> failure, Supplier<List<BranchOutcome>> publish) {
        if (!closed.contains(run.plan, run.position)) {
            Run record = Run.closing(run.plan, run.position, failure, publish.get());
            outbox.insist(Topic.LEDGER, record);
            report.accept(record);
            publisher.ifPresent(present -> lane.run(present::tidy));
        }
        release(run);
    }

    private void release(OpenRun run) {
        run.held.forEach(Delivery::acknowledge);
        open = Optional.empty();
    }
}
