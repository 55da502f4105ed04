package dev.platen.core.topic;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Where a stage sends its records. */
public interface Outbox {

    /** Completes once the broker has the record. After a failure it may still have it. */
    <T> CompletableFuture<Void> send(Topic<T> topic, T record);

    /** Blocks until the broker has the record, however long that takes. Only an interrupt ends it sooner. */
    default <T> void insist(Topic<T> topic, T record) {
        insist(topic, List.of(record));
    }

    /** Some of the records may be written twice. */
    default <T> void insist(Topic<T> topic, List<T> records) {
        Retries.untilDone(
                "write to " + topic.name(),
                () -> CompletableFuture.allOf(records.stream()
                                .map(record -> send(topic, record))
                                .toArray(CompletableFuture<?>[]::new))
                        .get());
    }
}
