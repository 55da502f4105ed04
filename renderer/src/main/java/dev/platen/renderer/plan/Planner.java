package dev.platen.renderer.plan;

import dev.platen.core.git.EnvironmentRepo;
import dev.platen.core.git.GitUrls;
import dev.platen.core.git.Mirror;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Event;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Pipeline;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Run;
import dev.platen.core.record.Scope;
import dev.platen.core.record.SourceCommit;
import dev.platen.core.topic.RunTag;
import dev.platen.renderer.config.App;
import dev.platen.renderer.config.Config;
import dev.platen.renderer.config.Environment;
import dev.platen.renderer.source.Setup;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.revwalk.RevCommit;

/** Compares one pipeline's source with what is published. For one thread. */
public final class Planner {

    final Pipeline pipeline;
    final Mirror target;
    final Setup setup;
    final Memory memory = new Memory();
    final Revisions revisions = new Revisions();
    private final Mirror source;
    private final Snapshots snapshots;

    private final Map<String, Holdings> holdings = new HashMap<>();
    private Optional<Snapshot> previous = Optional.empty();

    public Planner(Pipeline pipeline, Mirror source, Mirror target, Setup setup) {
        this.pipeline = pipeline;
        this.source = source;
        this.target = target;
        this.setup = setup;
        this.snapshots = new Snapshots(SourceRepo.of(pipeline, source), setup);
    }

    /** Takes note of one of the pipeline's closed runs. Any thread may call this. */
    public void learn(Run run) {
        memory.learn(run);
    }

    /** Never throws: what goes wrong is the plan's failure. */
    public Plan plan(List<Event> events) {
        memory.expect(events);
        String run = Ids.next();
        var draft = new Draft();
        Optional<Failure> failure = Optional.empty();
        // The environment repo comes first. Otherwise a planner that stalled between the two could pair an old commit
        // with a new base, and publish backwards.
        try (var tag = new RunTag(run);
                var published = new EnvironmentRepo(target.repository(), target.fetch())) {
            draft.compare(published, draft.readSource(), events);
        } catch (RuntimeException | StackOverflowError e) {
            failure = Optional.of(Failure.of(e));
        }
        return new Plan(
                pipeline.name(),
                run,
                Instant.now(),
                events,
                draft.commit,
                draft.refs,
                failure,
                draft.branches,
                memory.approvals(),
                draft.warnings);
    }

    /** Fetches and reads what the last run pushed, so that the next need not. */
    void getReady() {
        try (var published = new EnvironmentRepo(target.repository(), target.fetch())) {
            List.copyOf(holdings.keySet()).forEach(branch -> holdings(published, branch));
        } catch (Fault | UncheckedIOException unreadable) {
            // The next plan will say so.
        }
    }

    Holdings holdings(EnvironmentRepo published, String branch) {
        Optional<RevCommit> head = published.head(branch);
        return holdings.compute(
                branch,
                (name, kept) -> kept != null && kept.head().equals(head.map(ObjectId::name))
                        ? kept
                        : Holdings.of(head, published.tree(head, pipeline)));
    }

    /** Whether both repos are still as {@code run} left them. It fetches nothing. */
    boolean isCurrent(Run run) {
        Map<String, String> heads = new HashMap<>();
        for (BranchOutcome branch : run.branches()) {
            if (branch instanceof BranchOutcome.Landed landed) {
                heads.put(Constants.R_HEADS + landed.name(), landed.head().orElse(""));
            }
        }
        return holds(source, run.refs()) && holds(target, heads);
    }

    private static boolean holds(Mirror mirror, Map<String, String> expected) {
        Map<String, ObjectId> actual = mirror.list();
        return expected.entrySet().stream()
                .allMatch(ref -> Snapshot.state(actual, ref.getKey()).equals(ref.getValue()));
    }

    /** What is known so far, so that a failed plan still says which commit it failed on. */
    private final class Draft {

        private final Map<String, String> refs = new TreeMap<>();
        private final List<String> warnings = new ArrayList<>();
        private Optional<SourceCommit> commit = Optional.empty();
        private List<Plan.Branch> branches = List.of();

        Snapshot readSource() {
            SourceRepo repo = snapshots.repo();
            String ref = Constants.R_HEADS + pipeline.branch();
            Optional<RevCommit> found =
                    Optional.ofNullable(source.fetch().get(ref)).flatMap(repo::commit);
            refs.put(ref, found.map(ObjectId::name).orElse(""));
            RevCommit tip = found.orElseThrow(() -> Fault.user("%s has no branch %s", source.url(), pipeline.branch()));
            Optional<String> rewritten =
                    memory.lastCommit().filter(before -> !repo.hasInHistory(tip, ObjectId.fromString(before)));
            rewritten.ifPresent(before -> warnings.add(
                    "the source was force-pushed: %s is no longer in its history".formatted(Ids.abbreviate(before))));
            PersonIdent author = tip.getAuthorIdent();
            commit = Optional.of(new SourceCommit(
                    source.url(),
                    tip.name(),
                    author.getName(),
                    author.getEmailAddress(),
                    author.getWhenAsInstant(),
                    tip.getFullMessage(),
                    rewritten));
            return snapshots.at(tip);
        }

        void compare(EnvironmentRepo published, Snapshot snapshot, List<Event> events) {
            Config config = snapshot.config();
            config.environments().forEach(this::checkIsNotSource);
            warnings.addAll(config.warnings());
            // A mistyped pause is reported for as long as it stands: someone believes that it holds.
            BiConsumer<String, Scope> checkMatches = (what, scope) -> {
                if (config.apps().stream().map(App::id).noneMatch(scope::covers)) {
                    warnings.add("the %s of %s matches no app".formatted(what, scope));
                }
            };
            memory.pauses().forEach(pause -> checkMatches.accept("pause", pause.scope()));
            for (Event event : events) {
                if (event.cause() instanceof Event.Refresh refresh) {
                    checkMatches.accept("refresh", refresh.scope());
                }
            }
            List<String> names = config.environments().stream()
                    .map(Environment::branch)
                    .distinct()
                    .toList();
            var explainer = new Explainer(() -> memory.lastCommit()
                    .flatMap(last ->
                            previous.filter(kept -> kept.commit().equals(last)).or(() -> snapshot.earlier(last))));
            holdings.keySet().retainAll(names);
            List<Plan.Branch> planned = names.stream()
                    .map(name ->
                            new BranchPlanner(Planner.this, name, published, snapshot, explainer).plan(warnings::add))
                    .toList();
            published.branches().stream()
                    .filter(name -> !names.contains(name) && published.wasWrittenBy(pipeline, name))
                    .forEach(name -> warnings.add(
                            "the branch %s is no longer an environment, and is left as it is".formatted(name)));
            refs.putAll(snapshot.refsRead());
            branches = planned;
            previous = Optional.of(snapshot);
        }

        private void checkIsNotSource(Environment environment) {
            if (environment.branch().equals(pipeline.branch()) && GitUrls.sameRepo(source.url(), target.url())) {
                throw environment
                        .declaration()
                        .near("branch")
                        .error(
                                "%s is the source branch itself; publish to another branch or repo",
                                environment.branch());
            }
        }
    }
}
