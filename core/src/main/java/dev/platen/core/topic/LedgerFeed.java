package dev.platen.core.topic;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.platen.core.record.Run;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Replays the ledger topic, then follows it, on a thread of its own. */
public final class LedgerFeed implements Ledger, AutoCloseable {

    /** A run is written twice only around a crash or a rebalance, so its copies are close together. */
    private static final int IDS_REMEMBERED = 10_000;

    private static final Duration POLL = Duration.ofMillis(20);

    private final Cluster cluster;
    private final Lane lane = new Lane("ledger");
    private final List<Consumer<Run>> readers = new CopyOnWriteArrayList<>();
    private final BlockingQueue<CompletableFuture<Void>> waiting = new LinkedBlockingQueue<>();
    private final Cache<String, Boolean> seen =
            CacheBuilder.newBuilder().maximumSize(IDS_REMEMBERED).build();
    private final CompletableFuture<Void> replayed = new CompletableFuture<>();

    private volatile boolean closing;
    private volatile boolean stopped;

    public LedgerFeed(Cluster cluster) {
        this.cluster = cluster;
        waiting.add(replayed);
    }

    @Override
    public void subscribe(Consumer<Run> reader) {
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
            Topic.LEDGER
                    .read(record)
                    .filter(run -> seen.asMap().putIfAbsent(run.id(), true) == null)
                    .ifPresent(run -> readers.forEach(reader -> reader.accept(run)));
        }
    }
}
