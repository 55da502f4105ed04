package dev.platen.publisher.push;

import dev.platen.core.record.Run;
import dev.platen.core.record.RunRecord;
import dev.platen.core.topic.Delivery;
import dev.platen.core.topic.Ledger;
import dev.platen.core.topic.Outbox;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** The publisher's role: a {@link Collector} for each pipeline. */
public final class Publishers implements AutoCloseable {

    private final ConcurrentMap<String, Collector> collectors = new ConcurrentHashMap<>();
    private final Function<String, Collector> create;

    /**
     * Starts no thread until a pipeline has a record.
     *
     * @param patience how long a run may go without a new result
     * @param report is told of each run that this process closes
     */
    public Publishers(
            Map<String, Publisher> publishers, Ledger ledger, Outbox outbox, Duration patience, Consumer<Run> report) {
        var closed = new ClosedRuns(ledger);
        this.create = pipeline -> new Collector(
                pipeline, Optional.ofNullable(publishers.get(pipeline)), closed, outbox, patience, report);
    }

    public void take(Delivery<RunRecord> delivery) {
        collectors.computeIfAbsent(delivery.value().pipeline(), create).take(delivery);
    }

    @Override
    public void close() {
        collectors.values().forEach(Collector::close);
    }
}
