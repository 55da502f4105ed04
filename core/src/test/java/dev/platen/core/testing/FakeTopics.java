package dev.platen.core.testing;

import dev.platen.core.record.Position;
import dev.platen.core.record.Run;
import dev.platen.core.topic.Ledger;
import dev.platen.core.topic.Outbox;
import dev.platen.core.topic.Topic;
import dev.platen.core.topic.TopicReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Topics in memory, for testing one stage's order of steps. Records go through the real encoding. */
public final class FakeTopics implements Outbox, Ledger, TopicReader {

    private final Map<Topic<?>, List<Object>> records = new ConcurrentHashMap<>();
    private final List<BiConsumer<Run, Position>> readers = new CopyOnWriteArrayList<>();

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
            readers.forEach(
                    reader -> reader.accept(run, new Position(0, of(topic).size())));
        }
        of(topic).add(copy);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void follow(BiConsumer<Run, Position> reader) {
        readers.add(reader);
        List<Run> runs = of(Topic.LEDGER);
        IntStream.range(0, runs.size()).forEach(i -> reader.accept(runs.get(i), new Position(0, i)));
    }

    @Override
    public List<Extent> extents(Topic<?> topic) {
        return List.of(new Extent(0, 0, of(topic).size()));
    }

    /** One record at a time. A test loses one by putting null in its place. */
    @Override
    public List<ConsumerRecord<String, byte[]>> read(Topic<?> topic, Position from) {
        return IntStream.range((int) from.offset(), of(topic).size())
                .filter(offset -> of(topic).get(offset) != null)
                .limit(1)
                .mapToObj(offset -> new ConsumerRecord<>(topic.name(), 0, offset, "", encode(topic, offset)))
                .toList();
    }

    private <T> byte[] encode(Topic<T> topic, int offset) {
        return topic.encode(of(topic).get(offset));
    }

    @Override
    public void close() {}

    @Override
    public void catchUp() {}
}
