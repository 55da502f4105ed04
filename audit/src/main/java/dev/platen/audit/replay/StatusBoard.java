package dev.platen.audit.replay;

import com.google.common.base.Ascii;
import dev.platen.audit.replay.Status.AppStatus;
import dev.platen.audit.replay.Status.EnvironmentStatus;
import dev.platen.audit.replay.Status.PipelineStatus;
import dev.platen.audit.replay.Status.RunStatus;
import dev.platen.audit.replay.Status.State;
import dev.platen.core.git.GitTree;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Failure;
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

        names.forEach(
                name -> pipelines.put(name, new PipelineStatus(name, State.WAITING, Optional.empty(), List.of())));
        ledger.subscribe(run -> pipelines.computeIfPresent(run.pipeline(), (name, before) -> after(before, run)));
    }

    /** As of the last run that this process has read. */
    public Status status() {
        return new Status(
                pipelines.values().stream()
                        .sorted(Comparator.comparing(PipelineStatus::name))
                        .toList(),
                List.of());
    }

    private static PipelineStatus after(PipelineStatus before, Run run) {
        List<EnvironmentStatus> environments = run.failure().isPresent()
                ? before.environments()
                : run.branches().stream()
                        .flatMap(branch -> environments(branch, run, before))
                        .toList();
        List<String> problems = Stream.concat(
                        run.failure().map(Failure::message).stream(),
                        run.branches().stream()
                                .flatMap(branch ->
                                        branch
                                                .problem()
                                                .map(problem -> branch.name() + ": " + problem.message())
                                                .stream()))
                .toList();
        boolean failing = run.failure().isPresent() || run.apps().anyMatch(AppOutcome.Failed.class::isInstance);
        var lastRun = new RunStatus(
                run.id(),
                run.source().map(SourceCommit::id),
                run.closed(),
                run.events().stream()
                        .map(event -> typeOf(event.cause()))
                        .distinct()
                        .toList(),
                problems,
                run.warnings());
        State state = run.needsRetry() ? State.RETRYING : failing ? State.FAILING : State.OK;
        return new PipelineStatus(before.name(), state, Optional.of(lastRun), environments);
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
        environment.outcomes().forEach(outcome -> apps.put(outcome.folder(), app(outcome)));
        before.environments().stream()
                .filter(earlier -> earlier.name().equals(environment.name()))
                .flatMap(earlier -> earlier.apps().stream())
                .filter(app -> !app.warnings().isEmpty())
                .forEach(app -> apps.putIfAbsent(
                        GitTree.join(environment.path(), app.name()),
                        new AppStatus(app.name(), "skipped", Optional.empty(), app.warnings())));
        return List.copyOf(apps.values());
    }

    private static AppStatus app(AppOutcome outcome) {
        Optional<String> error = outcome instanceof AppOutcome.Failed failed
                ? Optional.of(failed.failure().message())
                : Optional.empty();
        List<String> warnings = outcome instanceof AppOutcome.Rendered rendered ? rendered.warnings() : List.of();
        return new AppStatus(outcome.app().name(), typeOf(outcome), error, warnings);
    }

    private static String typeOf(Object value) {
        return Ascii.toLowerCase(value.getClass().getSimpleName());
    }
}
