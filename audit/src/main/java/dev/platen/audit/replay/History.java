package dev.platen.audit.replay;

import dev.platen.core.preview.Review;
import dev.platen.core.record.AppId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Position;
import dev.platen.core.record.Result;
import dev.platen.core.record.Run;
import dev.platen.core.record.RunRecord;
import dev.platen.core.topic.Topic;
import dev.platen.core.topic.TopicReader;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The topics as an auditor reads them: the ledger in order, and what its runs point to. Safe for several threads. */
public final class History implements AutoCloseable {
    private final TopicReader topics;

    /** The last chunk of each topic. A run's records lie together, so the next one wanted is usually in it. */
    private final Map<Topic<?>, List<ConsumerRecord<String, byte[]>>> chunks = new HashMap<>();

    /** Is told how a replay is getting on. */
    public interface Listener {
        /** A part of a topic is missing or unreadable. */
        void gap(String what);

        default void progress(long read, long total) {}
    }

    public History(TopicReader topics) {
        this.topics = topics;
    }

    /** At the ledger's first run. */
    public Replay replay(Listener listener) {
        return new Replay(this, listener);
    }

    public Optional<Run> run(Position position) {
        return at(Topic.LEDGER, position);
    }

    public Optional<Review> review(Position position) {
        return at(Topic.REVIEWS, position);
    }

    public Optional<Plan> plan(Run run) {
        return at(Topic.RESULTS, run.plan())
                .filter(record -> record instanceof Plan && record.run().equals(run.id()))
                .map(Plan.class::cast);
    }

    /** Empty if the topic has lost it, or has something else in its place. */
    public Optional<Result.Rendered> result(String run, AppId app, Position position) {
        return at(Topic.RESULTS, position)
                .filter(record -> record instanceof Result.Rendered result
                        && result.run().equals(run)
                        && result.app().equals(app))
                .map(Result.Rendered.class::cast);
    }

    public Optional<Result.Rendered> result(Run run, AppOutcome.Rendered outcome) {
        return result(run.id(), outcome.app(), outcome.result());
    }

    /** For a change that was not published, whose result the ledger does not point to. It lies before the next plan. */
    public Optional<Result.Rendered> search(Run run, AppId app) {
        for (long offset = run.plan().offset() + 1; ; offset++) {
            Optional<RunRecord> next = at(Topic.RESULTS, new Position(run.plan().partition(), offset))
                    .filter(record -> !(record instanceof Plan
                            && record.pipeline().equals(run.pipeline())
                            && !record.run().equals(run.id())));
            if (next.isEmpty()
                    || (next.get() instanceof Result result
                            && result.run().equals(run.id())
                            && result.app().equals(app))) {
                return next.filter(Result.Rendered.class::isInstance).map(Result.Rendered.class::cast);
            }
        }
    }

    /** When a worker sent a result. */
    public Optional<Instant> sent(Position result) {
        return stored(Topic.RESULTS, result).map(record -> Instant.ofEpochMilli(record.timestamp()));
    }

    /** The outcomes that point to a result, in the order that is quickest to read. */
    public static List<AppOutcome.Rendered> inTopicOrder(Stream<AppOutcome> outcomes) {
        return outcomes.filter(AppOutcome.Rendered.class::isInstance)
                .map(AppOutcome.Rendered.class::cast)
                .sorted(Comparator.comparingLong(outcome -> outcome.result().offset()))
                .toList();
    }

    public synchronized List<TopicReader.Extent> extents(Topic<?> topic) {
        return topics.extents(topic);
    }

    @Override
    public synchronized void close() {
        topics.close();
    }

    public synchronized List<ConsumerRecord<String, byte[]>> read(Topic<?> topic, Position from) {
        return topics.read(topic, from);
    }

    private <T> Optional<T> at(Topic<T> topic, Position position) {
        return stored(topic, position).flatMap(topic::tryDecode);
    }

    private synchronized Optional<ConsumerRecord<String, byte[]>> stored(Topic<?> topic, Position position) {
        Supplier<Optional<ConsumerRecord<String, byte[]>>> find = () -> chunks.getOrDefault(topic, List.of()).stream()
                .filter(record -> record.partition() == position.partition() && record.offset() == position.offset())
                .findFirst();
        return find.get().or(() -> {
            chunks.put(topic, topics.read(topic, position));
            return find.get();
        });
    }
}
