package dev.platen.audit.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.platen.audit.replay.Status.AppStatus;
import dev.platen.audit.replay.Status.EnvironmentStatus;
import dev.platen.audit.replay.Status.PipelineStatus;
import dev.platen.audit.replay.Status.RunStatus;
import dev.platen.audit.replay.Status.State;
import dev.platen.core.git.GitTree;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Pauses;
import dev.platen.core.record.Run;
import dev.platen.core.record.SourceCommit;
import dev.platen.core.topic.Ledger;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;

/** Folds the ledger into each pipeline's present state. Its size does not grow with history. */
public final class StatusBoard {

    private final ConcurrentMap<String, PipelineStatus> pipelines = new ConcurrentHashMap<>();

    public StatusBoard(Collection<String> names, Ledger ledger) {

        names.forEach(name ->
                pipelines.put(name, new PipelineStatus(name, State.WAITING, Optional.empty(), List.of(), List.of())));
        Map<String, Pauses> pauses = Maps.toMap(names, name -> new Pauses());
        ledger.subscribe(run -> pipelines.computeIfPresent(run.pipeline(), (name, before) -> {
            Pauses standing = requireNonNull(pauses.get(name));
            standing.learn(run.events());
            return after(before, run, standing.all());
        }));
    }

    /** As of the last run that this process has read. */
    public Status status() {
        List<PipelineStatus> all = pipelines.values().stream()
                .sorted(Comparator.comparing(PipelineStatus::name))
                .toList();
        return new Status(
                all,
                all.stream()
                        .flatMap(pipeline -> pipeline.environments().stream())
                        .flatMap(environment -> environment.apps().stream())
                        .flatMap(app -> app.hold().stream())
                        .toList());
    }

    private static PipelineStatus after(PipelineStatus before, Run run, List<Pauses.Pause> pauses) {
        List<EnvironmentStatus> environments = run.failure().isPresent()
                ? before.environments()
                : run.branches().stream()
                        .flatMap(branch -> environments(branch, run, before))
                        .toList();

        var lastRun = new RunStatus(
                run.id(),
                run.source().map(SourceCommit::id),
                run.closed(),
                run.events().stream().map(Trigger::typeOf).distinct().toList(),
                run.problems(),
                run.warnings());
        return new PipelineStatus(before.name(), state(run, pauses), Optional.of(lastRun), pauses, environments);
    }

    private static State state(Run run, List<Pauses.Pause> pauses) {
        if (run.needsRetry()) {
            return State.RETRYING;
        } else if (run.failure().isPresent() || run.apps().anyMatch(AppOutcome.Failed.class::isInstance)) {
            return State.FAILING;
        } else if (run.apps().anyMatch(AppOutcome.Held.class::isInstance)) {
            return State.HELD;
        }
        return pauses.isEmpty() ? State.OK : State.PAUSED;
    }

    private static Stream<EnvironmentStatus> environments(BranchOutcome branch, Run run, PipelineStatus before) {
        if (!(branch instanceof BranchOutcome.Landed landed)) {
            return before.environments().stream()
                    .filter(environment -> environment.branch().equals(branch.name()));
        }
        return landed.environments().stream()
                .map(environment -> new EnvironmentStatus(
                        environment.name(),
                        landed.name(),
                        run.source().orElseThrow().id(),
                        landed.head(),
                        environment.skipped(),
                        apps(environment, before)));
    }

    /** A warning stands for as long as the output that it is about. */
    private static List<AppStatus> apps(BranchOutcome.Environment environment, PipelineStatus before) {
        Map<String, AppStatus> apps = new LinkedHashMap<>();
        environment.outcomes().forEach(outcome -> apps.put(outcome.folder(), app(before.name(), outcome)));
        before.environments().stream()
                .filter(earlier -> earlier.name().equals(environment.name()))
                .flatMap(earlier -> earlier.apps().stream())
                .filter(app -> !app.warnings().isEmpty())
                .forEach(app -> apps.putIfAbsent(
                        GitTree.join(environment.path(), app.name()),
                        new AppStatus(app.name(), "skipped", Optional.empty(), Optional.empty(), app.warnings())));
        return List.copyOf(apps.values());
    }

    private static AppStatus app(String pipeline, AppOutcome outcome) {
        Optional<Status.Hold> hold = outcome instanceof AppOutcome.Held held
                ? Optional.of(new Status.Hold(held.id(), pipeline, held.app(), held.reason()))
                : Optional.empty();
        Optional<String> error = outcome instanceof AppOutcome.Failed failed
                ? Optional.of(failed.failure().message())
                : Optional.empty();
        List<String> warnings = outcome instanceof AppOutcome.Rendered rendered ? rendered.warnings() : List.of();
        return new AppStatus(outcome.app().name(), Outcome.of(outcome).toString(), error, hold, warnings);
    }
}
