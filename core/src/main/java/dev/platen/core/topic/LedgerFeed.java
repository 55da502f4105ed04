package dev.platen.core.topic;

import dev.platen.core.record.Position;
import dev.platen.core.record.Run;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Replays the ledger topic, then follows it, on a thread of its own. */
public final class LedgerFeed implements Ledger, AutoCloseable {

    private static final Duration POLL = Duration.ofMillis(20);

    private final Cluster cluster;
    private final Lane lane = new Lane("ledger");
    private final List<BiConsumer<Run, Position>> readers = new CopyOnWriteArrayList<>();
    private final BlockingQueue<CompletableFuture<Void>> waiting = new LinkedBlockingQueue<>();
    private final FirstCopies firstCopies = new FirstCopies();
    private final CompletableFuture<Void> replayed = new CompletableFuture<>();

    private volatile boolean closing;
    private volatile boolean stopped;

    public LedgerFeed(Cluster cluster) {
        this.cluster = cluster;
        waiting.add(replayed);
    }

    @Override
    public void follow(BiConsumer<Run, Position> reader) {
        readers.add(reader);
    }

    @Override
    public void catchUp() {
        var caughtUp = new CompletableFuture<Void>();
        waiting.add(caughtUp);
        caughtUp.join();
    }

    /** Whether the readers have had the runs from before the start. */
    public boolean replayed() {
        return replayed.isDone();
    }

    public boolean hasStopped() {
        return stopped;
    }

    public void start() {
        lane.run(() -> {
            try (var consumer = Retries.untilDone("open the ledger", () -> cluster.replay(Topic.LEDGER))) {
                while (!closing) {
                    Retries.untilDone("read the ledger", () -> advance(consumer));
                }
            } finally {
                stopped = true;
            }
        });
    }

    @Override
    public void close() {
        // An interrupt would keep the consumer from closing cleanly.
        closing = true;
        lane.finish(Duration.ofSeconds(1));
    }

    private Void advance(KafkaConsumer<String, byte[]> consumer) {
        poll(consumer);
        List<CompletableFuture<Void>> callers = List.copyOf(waiting);
        if (!callers.isEmpty()) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                poll(consumer);
            }
            callers.forEach(caller -> caller.complete(null));
            waiting.removeIf(CompletableFuture::isDone);
        }
        return null;
    }

    private void poll(KafkaConsumer<String, byte[]> consumer) {
        for (var record : consumer.poll(POLL)) {
            var position = new Position(record.partition(), record.offset());
            Topic.LEDGER
                    .read(record)
                    .filter(firstCopies)
                    .ifPresent(run -> readers.forEach(reader -> reader.accept(run, position)));
        }
    }
}
