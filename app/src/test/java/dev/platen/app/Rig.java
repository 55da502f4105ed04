package dev.platen.app;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.platen.audit.rebuild.Rebuild;
import dev.platen.audit.replay.History;
import dev.platen.audit.verify.RenderCheck;
import dev.platen.audit.verify.Report;
import dev.platen.audit.verify.Verification;
import dev.platen.core.git.Mirror;
import dev.platen.core.preview.PreviewJob;
import dev.platen.core.preview.PreviewRecord;
import dev.platen.core.record.AppId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.Event;
import dev.platen.core.record.Guards;
import dev.platen.core.record.Job;
import dev.platen.core.record.Pipeline;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Position;
import dev.platen.core.record.PullRequest;
import dev.platen.core.record.Remote;
import dev.platen.core.record.RenderOptions;
import dev.platen.core.record.Result;
import dev.platen.core.record.Run;
import dev.platen.core.record.RunRecord;
import dev.platen.core.record.Scope;
import dev.platen.core.record.Signing;
import dev.platen.core.testing.FakeTopics;
import dev.platen.core.testing.TestRepo;
import dev.platen.core.topic.Topic;
import dev.platen.publisher.preview.Reporter;
import dev.platen.publisher.push.Publisher;
import dev.platen.publisher.tree.Received;
import dev.platen.renderer.plan.Planner;
import dev.platen.renderer.plan.PreviewPlanner;
import dev.platen.renderer.plan.Watcher;
import dev.platen.renderer.remote.DiskStore;
import dev.platen.renderer.remote.Outside;
import dev.platen.renderer.remote.Policy;
import dev.platen.renderer.source.Setup;
import dev.platen.renderer.tool.Limits;
import dev.platen.renderer.tool.Toolbox;
import dev.platen.renderer.worker.PreviewWorker;
import dev.platen.renderer.worker.RenderCache;
import dev.platen.renderer.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;

/** The real planner, worker and publisher on real repos, stepped by hand so that a test can interleave them. */
final class Rig {

    final TestRepo source;
    final TestRepo target;

    /** The apps that a tool has rendered, since the last plan. */
    final List<String> rendered = new ArrayList<>();

    final FakeTopics topics = new FakeTopics();
    final List<Run> ledger = topics.of(Topic.LEDGER);
    final History history = new History(topics);

    private final Path temp;
    private Planner planner;
    private Worker worker;
    private Publisher publisher;
    private PreviewPlanner previewPlanner;
    private PreviewWorker previewWorker;
    private Watcher watcher;
    private Worker.Lookup lookup;
    private Worker.Origin origin;

    /** For the next restart. */
    RenderOptions options = RenderOptions.DEFAULT;

    Optional<Signing> signing = Optional.empty();

    /** A run that is ready to be published. */
    record Ready(Plan plan, Position position, Map<AppId, Received> results) {}

    Rig(Path temp) {
        this.temp = temp;
        this.source = TestRepo.create(temp.resolve("source"));
        this.target = TestRepo.bare(temp.resolve("target.git"));
        restart();
    }

    /** With no mirror, cache or memory. */
    void restart() {
        restart("shop", Remote.open(target.url()), false);
    }

    /** With the topics, as a server restarts. */
    void restartWithLedger() {
        restart();
        ledger.stream().filter(Objects::nonNull).forEach(planner::learn);
    }

    void restart(String name, Remote to, boolean adopt) {
        Path data = temp.resolve("data-" + UUID.randomUUID());
        var pipeline = new Pipeline(
                name,
                Remote.open(source.url()),
                "main",
                to,
                to,
                Optional.empty(),
                Duration.ZERO,
                adopt,
                Guards.DEFAULT,
                signing,
                false,
                Optional.empty(),
                options);
        var toolbox = new Toolbox(Map.of(), Toolbox.defaultSearchPath(), data.resolve("scratch"), Limits.DEFAULT);
        Function<String, Mirror> mirror = use ->
                new Mirror(data.resolve(use), use.equals("publisher") || use.equals("base") ? to : pipeline.source());
        var setup = new Setup(toolbox, options, data.resolve("homes"));
        var outside = new Outside(
                name,
                Policy.forServer(pipeline, data),
                new DiskStore(data.resolve("store"), 1 << 26),
                data.resolve("others"));
        Mirror base = mirror.apply("base");
        planner = new Planner(pipeline, mirror.apply("planner"), base, setup);
        watcher = new Watcher(pipeline, base, outside);
        origin = new Worker.Origin(pipeline, mirror.apply("worker"), setup, outside);
        var cache = new RenderCache(new DiskStore(data.resolve("cache"), 1 << 26));
        worker = new Worker(List.of(origin), cache, seen -> lookup = seen);
        previewPlanner = new PreviewPlanner(planner, mirror.apply("preview-planner"));
        previewWorker = new PreviewWorker(
                List.of(new Worker.Origin(pipeline, mirror.apply("preview-worker"), setup, outside)),
                cache,
                seen -> lookup = seen);
        publisher = new Publisher(pipeline, mirror.apply("publisher"));
    }

    Plan plan(Event... events) {
        rendered.clear();
        return (Plan) FakeTopics.throughTheWire(Topic.RESULTS, planner.plan(List.of(events)));
    }

    PreviewPlanner.Draft plan(PullRequest pull) {
        rendered.clear();
        return previewPlanner.plan("test", new Event.Proposal("github", pull, true));
    }

    dev.platen.core.preview.Report preview(PreviewPlanner.Draft draft) {
        List<PreviewRecord> records = new ArrayList<>(draft.records());
        for (PreviewJob job : draft.jobs()) {
            lookup = Worker.Lookup.HIT;
            records.add(previewWorker.work(FakeTopics.throughTheWire(Topic.PREVIEW_JOBS, job)));
            if (lookup == Worker.Lookup.MISS) {
                rendered.add(job.job().app().toString());
            }
        }
        records.replaceAll(record -> FakeTopics.throughTheWire(Topic.PREVIEWS, record));
        return Reporter.of(
                ((PreviewRecord.Plan) records.get(0)).outline(),
                records.stream().skip(1).map(PreviewRecord.Answer.class::cast).toList(),
                Guards.DEFAULT);
    }

    Ready work(Plan plan) {
        Position position = append(plan);
        Map<AppId, Received> received = new HashMap<>();
        for (Job job : plan.jobs()) {
            lookup = Worker.Lookup.HIT;
            var result = (Result) FakeTopics.throughTheWire(Topic.RESULTS, worker.work(job));
            received.put(job.app(), new Received(result, append(result)));
            if (lookup == Worker.Lookup.MISS) {
                rendered.add(job.app().toString());
            }
        }
        return new Ready(plan, position, received);
    }

    private Position append(RunRecord record) {
        topics.insist(Topic.RESULTS, record);
        return new Position(0, topics.of(Topic.RESULTS).size() - 1);
    }

    /** What {@code audit verify} prints, with {@code --render} or without, after a loss of every cache. */
    List<String> verify(boolean render) {
        return verify(render, Instant.MIN);
    }

    List<String> verify(boolean render, Instant since) {
        restartWithLedger();
        List<String> lines = new ArrayList<>();
        var report = new Report(lines::add);
        try (var mirror = new Mirror(
                temp.resolve("verify-" + UUID.randomUUID()), origin.pipeline().target())) {
            new Verification(
                            origin.pipeline(),
                            mirror,
                            history,
                            Optional.of(new RenderCheck(origin, Scope.ALL)).filter(any -> render),
                            report)
                    .run(history.replay(gap -> report.finding("gap: %s", gap)), since);
        }
        lines.add(report.summary());
        return lines;
    }

    TestRepo rebuild(Consumer<String> complain) throws IOException {
        Path folder = temp.resolve("rebuilt-" + UUID.randomUUID());
        try (var rebuild = new Rebuild(folder, history, complain)) {
            for (Run run : history.replay(complain::accept).toEnd()) {
                rebuild.add(run);
            }
            rebuild.finish();
        }
        var rebuilt = new TestRepo(folder);
        rebuilt.git("fsck", "--strict");
        return rebuilt;
    }

    @CanIgnoreReturnValue
    Run publish(Ready ready) {
        Plan plan = ready.plan();
        Run run = FakeTopics.throughTheWire(
                Topic.LEDGER,
                Run.closing(plan, ready.position(), plan.failure(), publisher.publish(plan, ready.results())));
        ledger.add(run);
        planner.learn(run);
        watcher.learn(run);
        return run;
    }

    /** Commits the source, and gets a run ready. */
    Ready prepare() {
        source.commit();
        return work(plan());
    }

    /** Commits the source, and runs. */
    @CanIgnoreReturnValue
    Run push() {
        return publish(prepare());
    }

    /** Runs on the same commit. */
    @CanIgnoreReturnValue
    Run poll() {
        return publish(work(plan()));
    }

    @CanIgnoreReturnValue
    Run after(Event.Cause cause) {
        return publish(work(plan(Event.now("shop", "test", cause))));
    }

    /** One round of the watcher, and the run that it starts. */
    @CanIgnoreReturnValue
    Optional<Run> watch() {
        return watcher.look().map(event -> publish(work(plan(event))));
    }

    static List<String> outcomes(Run run) {
        return run.apps()
                .map(app -> app.getClass().getSimpleName() + " " + app.app())
                .toList();
    }

    static String failure(Run run) {
        return run.apps()
                .filter(AppOutcome.Failed.class::isInstance)
                .map(app -> ((AppOutcome.Failed) app).failure().message())
                .collect(joining("\n"));
    }
}
