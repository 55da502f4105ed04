package dev.platen.renderer.plan;

import dev.platen.core.record.Event;
import dev.platen.core.record.Pipeline;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Prose;
import dev.platen.core.record.Run;
import dev.platen.core.topic.Delivery;
import dev.platen.core.topic.Lane;
import dev.platen.core.topic.Ledger;
import dev.platen.core.topic.Outbox;
import dev.platen.core.topic.RunTag;
import dev.platen.core.topic.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one pipeline moving, with one open run at a time. Events that arrive meanwhile fold into the next run, and none
 * is acknowledged before its run is in the ledger.
 */
public final class RunLoop implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(RunLoop.class);

    private static final Duration TICK = Duration.ofMillis(250);

    /** A new plan replaces one that no publisher has closed by then. */
    private static final Duration PATIENCE = Duration.ofHours(1);

    /** Keeps a plan within the size of a record, however long the planners were away. */
    private static final int MAX_EVENTS = 1000;

    private record OpenRun(String id, Instant abandonAt, List<Delivery<Event>> events) {}

    private final Planner planner;
    private final Poller poller;
    private final Ledger ledger;
    private final Outbox outbox;
    private final Lane lane;
    private final Watcher watcher;
    private final Lane watching;
    private final Duration remoteInterval;
    private final BlockingQueue<Delivery<Event>> waiting = new LinkedBlockingQueue<>();
    private Optional<OpenRun> open = Optional.empty();

    public RunLoop(Pipeline pipeline, Planner planner, Watcher watcher, Ledger ledger, Outbox outbox) {
        this.watcher = watcher;
        this.watching = new Lane("watcher-" + pipeline.name());
        this.remoteInterval = pipeline.options().remoteInterval();
        this.planner = planner;
        this.poller = new Poller(pipeline, planner::isCurrent, Instant::now);
        this.ledger = ledger;
        this.outbox = outbox;
        this.lane = new Lane("planner-" + pipeline.name());
        ledger.subscribe(run -> {
            if (run.pipeline().equals(pipeline.name())) {
                closed(run);
            }
        });
    }

    /** Starts polling, and watching remote inputs, which has its own lane so that it delays no run. */
    public void start() {
        if (!remoteInterval.isZero()) {
            watching.every(remoteInterval, () -> watcher.look().ifPresent(event -> outbox.insist(Topic.EVENTS, event)));
        }
        lane.run(() -> {
            ledger.catchUp();
            tick();
            lane.every(TICK, this::tick);
        });
    }

    public void take(Delivery<Event> event) {
        waiting.add(event);
        lane.run(this::advance);
    }

    @Override
    public void close() {
        lane.close();
        watching.close();
    }

    private void closed(Run run) {
        planner.learn(run);
        poller.learn(run);
        watcher.learn(run);
        String id = run.id();
        lane.run(() -> open.filter(current -> current.id().equals(id)).ifPresent(current -> {
            current.events().forEach(Delivery::acknowledge);
            open = Optional.empty();
            if (waiting.isEmpty()) {
                planner.getReady();
            }
            advance();
        }));
    }

    private void tick() {
        open.filter(run -> Instant.now().isAfter(run.abandonAt())).ifPresent(run -> {
            try (var tag = new RunTag(run.id())) {
                LOG.warn("No publisher has closed the run; planning again");
            }
            waiting.addAll(run.events());
            open = Optional.empty();
        });
        advance();
        if (open.isEmpty()) {
            poller.due().ifPresent(event -> outbox.insist(Topic.EVENTS, event));
        }
    }

    private void advance() {
        if (open.isPresent() || waiting.isEmpty()) {
            return;
        }
        ledger.catchUp();
        List<Delivery<Event>> deliveries = new ArrayList<>();
        waiting.drainTo(deliveries, MAX_EVENTS);
        List<Event> events = deliveries.stream()
                .map(Delivery::value)
                .filter(poller::stillMatters)
                .distinct()
                .toList();
        if (events.isEmpty()) {
            deliveries.forEach(Delivery::acknowledge);
            return;
        }
        Plan plan = planner.plan(events);
        open = Optional.of(new OpenRun(plan.run(), Instant.now().plus(PATIENCE), deliveries));
        try (var tag = new RunTag(plan.run())) {
            LOG.info("{}: planned {}", plan.pipeline(), Prose.count(plan.jobs().size(), "render"));
            // The plan must be ahead of its results in the topic.
            outbox.insist(Topic.RESULTS, plan);
            outbox.insist(Topic.JOBS, plan.jobs());
        }
    }
}
