package dev.platen.publisher.push;

import dev.platen.core.record.RunRecord;
import dev.platen.core.topic.Delivery;
import dev.platen.core.topic.Ledger;
import dev.platen.core.topic.Outbox;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;

/** The publisher's role: a {@link Collector} for each pipeline. */
public final class Publishers implements AutoCloseable {

    private final ConcurrentMap<String, Collector> collectors = new ConcurrentHashMap<>();
    private final Function<String, Collector> create;

    /** {@code patience} is how long a run may go without a new result. */
    public Publishers(Map<String, Publisher> publishers, Ledger ledger, Outbox outbox, Duration patience) {
        var closed = new ClosedRuns(ledger);
        this.create = pipeline ->
                new Collector(pipeline, Optional.ofNullable(publishers.get(pipeline)), closed, outbox, patience);
    }

    public void take(Delivery<RunRecord> delivery) {
        collectors.computeIfAbsent(delivery.value().pipeline(), create).take(delivery);
    }

    @Override
    public void close() {
        collectors.values().forEach(Collector::close);
    }
}
