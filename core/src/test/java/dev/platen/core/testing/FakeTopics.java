package dev.platen.core.testing;

import dev.platen.core.record.Run;
import dev.platen.core.topic.Ledger;
import dev.platen.core.topic.Outbox;
import dev.platen.core.topic.Topic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Topics in memory, for testing one stage's order of steps. Records go through the real encoding. */
public final class FakeTopics implements Outbox, Ledger {

    private final Map<Topic<?>, List<Object>> records = new ConcurrentHashMap<>();
    private final List<Consumer<Run>> readers = new CopyOnWriteArrayList<>();

    public static <T> T throughTheWire(Topic<T> topic, T record) {
        try {
            return topic.decode(topic.encode(record));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("unchecked")
    public <T> List<T> of(Topic<T> topic) {
        return (List<T>) records.computeIfAbsent(topic, any -> new CopyOnWriteArrayList<>());
    }

    @Override
    public <T> CompletableFuture<Void> send(Topic<T> topic, T record) {
        T copy = throughTheWire(topic, record);
        if (copy instanceof Run run) {
            readers.forEach(reader -> reader.accept(run));
        }
        of(topic).add(copy);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void subscribe(Consumer<Run> reader) {
        readers.add(reader);
        of(Topic.LEDGER).forEach(reader);
    }

    @Override
    public void catchUp() {}
}
