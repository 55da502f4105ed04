package dev.platen.renderer.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.platen.core.git.EnvironmentRepo;
import dev.platen.core.git.GitTree;
import dev.platen.core.git.Mark;
import dev.platen.core.record.AppId;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Pipeline;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Receipt;
import dev.platen.core.record.Scope;
import dev.platen.renderer.config.App;
import dev.platen.renderer.config.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the apps of one branch that differ from their receipts, and the folders that no app claims any more. */
final class BranchPlanner {

    private final Pipeline pipeline;
    private final String branch;
    private final Snapshot snapshot;
    private final Memory memory;
    private final Revisions revisions;
    private final Explainer explainer;
    private final Optional<Mark.Writer> base;
    private final Holdings holdings;
    private final Map<String, Receipt> receipts;
    private final List<Environment> environments;

    BranchPlanner(Planner planner, String branch, EnvironmentRepo published, Snapshot snapshot, Explainer explainer) {
        this.pipeline = planner.pipeline;
        this.branch = branch;
        this.snapshot = snapshot;
        this.memory = planner.memory;
        this.revisions = planner.revisions;
        this.explainer = explainer;
        this.base = published.base(branch).map(Mark::platen);
        this.holdings = planner.holdings(published, branch);
        this.receipts = holdings.receipts();
        this.environments = snapshot.config().environments().stream()
                .filter(environment -> environment.branch().equals(branch))
                .toList();
    }

    Plan.Branch plan(Consumer<String> warn) {
        Map<String, List<App>> apps = snapshot.config().apps().stream()
                .filter(app -> app.environment().branch().equals(branch))
                .collect(groupingBy(app -> app.environment().name()));
        Set<String> claimed =
                apps.values().stream().flatMap(List::stream).map(App::folder).collect(toSet());
        Map<Optional<String>, List<Receipt>> unclaimed = receipts.values().stream()
                .filter(receipt -> !claimed.contains(receipt.folder()))
                .collect(groupingBy(this::heir));
        unclaimed.getOrDefault(Optional.empty(), List.of()).stream()
                .map(receipt -> receipt.app().environment())
                .distinct()
                .forEach(
                        gone -> warn.accept("%s is no longer an environment, and its folders on %s are left as they are"
                                .formatted(gone, branch)));
        List<Plan.Environment> planned = environments.stream()
                .map(environment -> plan(
                        environment,
                        apps.getOrDefault(environment.name(), List.of()),
                        unclaimed.getOrDefault(Optional.of(environment.name()), List.of()),
                        warn))
                .toList();
        return new Plan.Branch(branch, holdings.head(), base.map(Mark.Writer::run), planned);
    }

    private Plan.Environment plan(
            Environment environment, List<App> apps, List<Receipt> unclaimed, Consumer<String> warn) {
        Stream<Plan.Task> removals = unclaimed.stream()
                .map(receipt -> new Plan.Remove(receipt.app(), receipt.folder(), successors(receipt, apps)));
        List<Plan.Task> changes = new ArrayList<>();
        for (App app : apps) {
            Optional<Plan.Task> task = task(app);
            task.ifPresent(changes::add);
            if (task.isEmpty() && holdings.drifted().contains(app.folder()) && !memory.isPaused(Scope.of(app.id()))) {
                warn.accept("drift: %s was edited on the branch %s; 'platen refresh' repairs it"
                        .formatted(app.id(), branch));
            }
        }
        return new Plan.Environment(
                environment.name(),
                environment.path(),
                environment.atomic(),
                memory.isPaused(new Scope(Optional.of(environment.name()), Optional.empty())),
                apps.size() - changes.size(),
                withPauses(
                        environment, Stream.concat(removals, changes.stream()).toList()));
    }

    /** A pause goes by a folder's old name too, and keeps back the app that would take a paused one's place. */
    private List<Plan.Task> withPauses(Environment environment, List<Plan.Task> tasks) {
        Predicate<Plan.Task> paused = task -> memory.isPaused(
                        Scope.of(new AppId(environment.name(), task.app().name())))
                || Optional.ofNullable(receipts.get(task.folder()))
                        .filter(receipt -> memory.isPaused(Scope.of(receipt.app())))
                        .isPresent();
        Set<AppId> successors = tasks.stream()
                .filter(paused)
                .flatMap(task -> task instanceof Plan.Remove removal ? removal.successors().stream() : Stream.empty())
                .collect(toSet());
        return tasks.stream()
                .map(task -> paused.test(task) || successors.contains(task.app())
                        ? new Plan.Wait(task.app(), task.folder())
                        : task)
                .toList();
    }

    /** The apps with no folder yet that have the receipt's name, or read the sources that its app read. */
    private List<AppId> successors(Receipt receipt, List<App> apps) {
        return apps.stream()
                .filter(app -> !receipts.containsKey(app.folder()))
                .filter(app -> app.name().equals(receipt.app().name())
                        || snapshot.earlier(receipt.commit(), receipt.app())
                                .filter(old -> old.locations().equals(app.locations()))
                                .isPresent())
                .map(App::id)
                .toList();
    }

    /** The environment that answers for a folder: the one now in its place, or its own after a move. */
    private Optional<String> heir(Receipt receipt) {
        return Stream.concat(
                        environments.stream()
                                .filter(environment -> environment.path().equals(GitTree.parent(receipt.folder()))),
                        environments.stream()
                                .filter(environment ->
                                        environment.name().equals(receipt.app().environment())))
                .map(Environment::name)
                .findFirst();
    }

    private Optional<Plan.Task> task(App app) {
        Optional<Receipt> receipt = Optional.ofNullable(receipts.get(app.folder()));
        Optional<Failure> obstacle = otherOwner()
                .or(() ->
                        receipt.isPresent() ? Optional.empty() : holdings.tree().obstacle(app.folder()));
        if (obstacle.isPresent()) {
            return Optional.of(new Plan.Fail(app.id(), app.folder(), obstacle.get()));
        }
        Optional<String> epoch = memory.epoch(app.id(), receipt);
        String revision;
        try {
            revision = revisions.of(snapshot, app, epoch);
        } catch (RuntimeException | StackOverflowError e) {
            return Optional.of(new Plan.Fail(app.id(), app.folder(), Failure.of(e)));
        }
        if (receipt.filter(last -> last.revision().equals(revision) || memory.gives(app.id(), revision, last.output()))
                .isPresent()) {
            return Optional.empty();
        }
        return memory.failure(app.id(), revision)
                .<Plan.Task>map(known ->
                        new Plan.Fail(app.id(), app.folder(), known.revision(), known.failure(), known.remotes()))
                .or(() -> Optional.of(new Plan.Render(
                        app.id(),
                        app.folder(),
                        revision,
                        epoch,
                        memory.remotes(app.id(), receipt, epoch),
                        explainer.why(() -> snapshot.recipe(app, epoch), receipt))));
    }

    private Optional<Failure> otherOwner() {
        return base.filter(writer -> !writer.pipeline().equals(pipeline.name()) && !pipeline.adopt())
                .map(writer -> Failure.user(
                        "the branch %s belongs to pipeline %s; use another, or set 'adopt: true' on this pipeline to take it over"
                                .formatted(branch, writer.pipeline())));
    }
}
