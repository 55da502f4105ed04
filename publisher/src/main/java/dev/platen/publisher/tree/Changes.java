package dev.platen.publisher.tree;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.platen.core.git.GitTree;
import dev.platen.core.git.PublishedTree;
import dev.platen.core.record.AppId;
import dev.platen.core.record.AppMetadata;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Bundle;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Guards;
import dev.platen.core.record.Json;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Result;
import dev.platen.publisher.guard.Change;
import dev.platen.publisher.guard.Guard;
import dev.platen.publisher.guard.Standing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a run does to one commit of a branch. Equal arguments give equal changes, so a publisher that comes after a
 * crash finds again what the first one did.
 *
 * @param folders what each folder that changes is to hold; nothing, if it is removed
 * @param metadata the files to write outside the apps' folders, by path
 */
public record Changes(
        List<BranchOutcome.Environment> environments,
        SortedMap<String, Optional<Bundle>> folders,
        SortedMap<String, String> metadata) {

    /** What the failures of one run may add up to, so that the run fits in a record. */
    private static final int MESSAGE_BUDGET = 1_000_000;

    private static final int SHORTEST_MESSAGE = 100;

    public static Changes of(
            Plan plan, Plan.Branch branch, Guards guards, Map<AppId, Received> results, PublishedTree tree) {
        long failures = plan.tasks().filter(Plan.Fail.class::isInstance).count()
                + results.values().stream()
                        .filter(received -> received.result() instanceof Result.Failed)
                        .count();
        int messageLength = (int) Math.max(SHORTEST_MESSAGE, MESSAGE_BUDGET / (failures + 1));
        List<BranchOutcome.Environment> environments = new ArrayList<>();
        SortedMap<String, Optional<Bundle>> folders = new TreeMap<>();
        SortedMap<String, String> metadata = new TreeMap<>();
        for (Plan.Environment planned : branch.environments()) {
            List<AppOutcome> intended = planned.tasks().stream()
                    .flatMap(task -> outcome(task, results, tree).stream())
                    .toList();
            List<AppOutcome> guarded = guard(
                    new Guard(plan.pipeline(), plan.approvals(), guards, Standing.of(planned, tree)),
                    keepOldFolders(planned, intended),
                    results,
                    tree);
            BranchOutcome.Environment environment = settle(planned, keepOldFolders(planned, guarded), messageLength);
            environments.add(environment);
            environment.outcomes().stream()
                    .filter(AppOutcome::writes)
                    .forEach(outcome -> folders.put(
                            outcome.folder(), resultOf(outcome, results).map(Result.Rendered::files)));
            if (environment.outcomes().stream().anyMatch(AppOutcome::writes)) {
                metadata.put(
                        GitTree.join(planned.path(), AppMetadata.FILE),
                        Json.indented(RootMetadata.of(plan.source().orElseThrow())));
            }
        }
        return new Changes(List.copyOf(environments), folders, metadata);
    }

    public boolean isEmpty() {
        return folders.isEmpty();
    }

    public boolean withholds() {
        return environments.stream().anyMatch(BranchOutcome.Environment::withheld);
    }

    /** Ownership is checked again here: someone may have pushed since the plan was made. */
    private static Optional<AppOutcome> outcome(Plan.Task task, Map<AppId, Received> results, PublishedTree tree) {
        if (task instanceof Plan.Fail known) {
            return Optional.of(new AppOutcome.Failed(
                    task.app(), task.folder(), known.revision(), known.failure(), known.remotes()));
        }
        if (task instanceof Plan.Wait) {
            return Optional.of(new AppOutcome.Paused(task.app(), task.folder()));
        }
        if (task instanceof Plan.Render render) {
            return Optional.of(rendered(render, requireNonNull(results.get(task.app())), tree));
        }
        return tree.receipt(task.folder()).map(ours -> new AppOutcome.Removed(task.app(), task.folder()));
    }

    private static AppOutcome rendered(Plan.Render task, Received received, PublishedTree tree) {
        if (received.result() instanceof Result.Failed failed) {
            return new AppOutcome.Failed(
                    task.app(), task.folder(), Optional.of(task.revision()), failed.failure(), failed.remotes());
        }
        Optional<Failure> obstacle = tree.obstacle(task.folder());
        if (obstacle.isPresent()) {
            return new AppOutcome.Failed(task.app(), task.folder(), Optional.empty(), obstacle.get(), Map.of());
        }
        var result = (Result.Rendered) received.result();
        String output = result.receipt().output();
        boolean same = tree.receipt(task.folder())
                        .filter(last -> last.output().equals(output)
                                && last.remotes().equals(result.receipt().remotes()))
                        .isPresent()
                && tree.holds(task.folder(), result.files().open());
        return same
                ? new AppOutcome.Unchanged(
                        task.app(),
                        task.folder(),
                        task.revision(),
                        task.epoch(),
                        output,
                        received.position(),
                        result.warnings())
                : new AppOutcome.Published(
                        task.app(), task.folder(), task.revision(), output, received.position(), result.warnings());
    }

    /** A moved or renamed app keeps its old folder until the new one is there. */
    private static List<AppOutcome> keepOldFolders(Plan.Environment planned, List<AppOutcome> intended) {
        Set<AppId> stuck =
                intended.stream().filter(Changes::isStuck).map(AppOutcome::app).collect(toSet());
        Set<String> stillNeeded = planned.tasks().stream()
                .filter(task ->
                        task instanceof Plan.Remove removal && !Collections.disjoint(removal.successors(), stuck))
                .map(Plan.Task::folder)
                .collect(toSet());
        return intended.stream()
                .map(outcome -> outcome.writes() && stillNeeded.contains(outcome.folder())
                        ? new AppOutcome.Withheld(outcome.app(), outcome.folder())
                        : outcome)
                .toList();
    }

    private static List<AppOutcome> guard(
            Guard guard, List<AppOutcome> intended, Map<AppId, Received> results, PublishedTree tree) {
        Map<String, AppOutcome> held = Map.copyOf(guard.hold(intended.stream()
                .filter(AppOutcome::writes)
                .map(outcome -> new Change(
                        outcome.app(), outcome.folder(), tree.receipt(outcome.folder()), resultOf(outcome, results)))
                .toList()));
        return intended.stream()
                .map(outcome -> held.getOrDefault(outcome.folder(), outcome))
                .toList();
    }

    private static Optional<Result.Rendered> resultOf(AppOutcome outcome, Map<AppId, Received> results) {
        return Optional.of(outcome)
                .filter(AppOutcome.Published.class::isInstance)
                .map(published -> (Result.Rendered)
                        requireNonNull(results.get(published.app())).result());
    }

    private static boolean isStuck(AppOutcome outcome) {
        return outcome instanceof AppOutcome.Failed
                || outcome instanceof AppOutcome.Held
                || outcome instanceof AppOutcome.Paused;
    }

    /** An atomic environment is published whole, or not at all. */
    private static BranchOutcome.Environment settle(Plan.Environment planned, List<AppOutcome> intended, int length) {
        boolean withheld =
                planned.paused() || (planned.atomic() && intended.stream().anyMatch(Changes::isStuck));
        List<AppOutcome> outcomes = intended.stream()
                .map(outcome -> {
                    if (outcome instanceof AppOutcome.Failed failed) {
                        return new AppOutcome.Failed(
                                failed.app(),
                                failed.folder(),
                                failed.revision(),
                                failed.failure().shortenedTo(length),
                                failed.remotes());
                    }
                    return outcome.writes() && withheld
                            ? new AppOutcome.Withheld(outcome.app(), outcome.folder())
                            : outcome;
                })
                .toList();
        return new BranchOutcome.Environment(planned.name(), planned.path(), planned.skipped(), withheld, outcomes);
    }
}
