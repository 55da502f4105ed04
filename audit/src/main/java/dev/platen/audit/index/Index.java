package dev.platen.audit.index;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Sets;
import dev.platen.audit.replay.Change;
import dev.platen.audit.replay.Outcome;
import dev.platen.core.record.AppId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Position;
import dev.platen.core.record.Run;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds things in the ledger. It lives in memory, and is made anew at each start. It keeps a line for each run and for
 * each change; all else is read from the topics when someone asks.
 */
public final class Index {
    /** One entry of an app's history. */
    public record Step(RunSummary run, Outcome outcome) {}

    record Located(long order, RunSummary summary, Position position) {}

    /** Newest first, since an id starts with its time. */
    private final NavigableMap<String, Located> runs = new TreeMap<>(Comparator.reverseOrder());

    /** By {@code pipeline/environment/app}. */
    private final NavigableMap<String, AppHistory> apps = new TreeMap<>();

    /** The apps that the last run left stuck, by {@code pipeline/environment}. */
    private final Map<String, Set<AppHistory>> stuck = new HashMap<>();

    /** It changes whenever anything else does. */
    public synchronized long version() {
        return runs.size();
    }

    public synchronized Page<RunSummary> runs(Optional<String> pipeline, Page.Request request) {
        return Page.of(
                        runs,
                        run -> pipeline.map(run.summary().pipeline()::equals).orElse(true),
                        request)
                .map(Located::summary);
    }

    /** In name order, with those that have been removed. */
    public synchronized List<AppState> apps(String pipeline) {
        return apps.subMap(pipeline + "/", pipeline + "0").values().stream()
                .flatMap(app -> app.state().stream())
                .toList();
    }

    public synchronized Optional<AppState> app(String pipeline, AppId app) {
        return find(pipeline, app).flatMap(AppHistory::state);
    }

    /** Newest first. Empty for an app that no run has touched. */
    public synchronized Optional<Page<Step>> history(String pipeline, AppId app, Page.Request request) {
        return find(pipeline, app).map(history -> {
            NavigableMap<String, Step> steps = new TreeMap<>(Comparator.reverseOrder());
            history.entries().forEach(entry -> steps.put(entry.run().id(), new Step(entry.run(), entry.outcome())));
            return Page.of(steps, any -> true, request);
        });
    }

    synchronized Optional<Located> locate(String run) {
        return Optional.ofNullable(runs.get(run));
    }

    synchronized Optional<AppHistory.Entry> before(Run run, AppId app) {
        return locate(run.id())
                .flatMap(located -> find(run.pipeline(), app).flatMap(history -> history.before(located.order())));
    }

    private Optional<AppHistory> find(String pipeline, AppId app) {
        return Optional.ofNullable(apps.get(pipeline + "/" + app));
    }

    public synchronized void learn(Run run, Position position) {
        var located = new Located(runs.size(), RunSummary.of(run), position);
        runs.put(run.id(), located);
        run.landed()
                .forEach(branch -> branch.environments().forEach(environment -> learn(located, branch, environment)));
    }

    private void learn(Located run, BranchOutcome.Landed branch, BranchOutcome.Environment environment) {
        String prefix = run.summary().pipeline() + "/";

        Map<AppId, AppOutcome> outcomes =
                environment.outcomes().stream().collect(toMap(AppOutcome::app, outcome -> outcome, Outcome::weightier));
        Set<AppHistory> stillStuck = new HashSet<>();
        outcomes.forEach((app, outcome) -> {
            AppHistory history = apps.computeIfAbsent(prefix + app, any -> new AppHistory());
            Change change = Change.of(branch, outcome);
            Optional<Position> result =
                    outcome instanceof AppOutcome.Rendered rendered ? Optional.of(rendered.result()) : Optional.empty();
            history.learn(new AppHistory.Entry(run.order(), run.summary(), change.outcome(), result), change);
            if (change.outcome().isStuck()) {
                stillStuck.add(history);
            }
        });
        Set<AppHistory> before =
                Objects.requireNonNullElse(stuck.put(prefix + environment.name(), stillStuck), Set.of());
        Sets.difference(before, stillStuck).forEach(AppHistory::recover);
    }
}
