package dev.platen.audit.replay;

import dev.platen.core.record.AppId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Run;
import java.util.List;
import java.util.Optional;

/**
 * What a run did to one app.
 *
 * @param commit the environment repo's, if the run changed the folder
 * @param detail why it failed or is held
 */
public record Change(
        String environment,
        String app,
        Outcome outcome,
        String branch,
        String folder,
        Optional<String> commit,
        Optional<String> revision,
        Optional<String> hold,
        Optional<String> detail,
        List<String> warnings) {

    public static List<Change> in(Run run) {
        return run.landed()
                .flatMap(branch -> branch.apps().map(outcome -> of(branch, outcome)))
                .toList();
    }

    public static Change of(BranchOutcome.Landed branch, AppOutcome outcome) {
        Optional<AppOutcome.Rendered> rendered = as(outcome, AppOutcome.Rendered.class);
        Optional<AppOutcome.Failed> failed = as(outcome, AppOutcome.Failed.class);
        Optional<AppOutcome.Held> held = as(outcome, AppOutcome.Held.class);
        return new Change(
                outcome.app().environment(),
                outcome.app().name(),
                Outcome.of(outcome),
                branch.name(),
                outcome.folder(),
                branch.commit().filter(any -> outcome.writes()).map(BranchOutcome.Commit::id),
                rendered.map(AppOutcome.Rendered::revision).or(() -> failed.flatMap(AppOutcome.Failed::revision)),
                held.map(AppOutcome.Held::id),
                held.map(AppOutcome.Held::reason)
                        .or(() -> failed.map(app -> app.failure().message())),
                rendered.map(AppOutcome.Rendered::warnings).orElse(List.of()));
    }

    public AppId id() {
        return new AppId(environment, app);
    }

    private static <T> Optional<T> as(AppOutcome outcome, Class<T> kind) {
        return Optional.of(outcome).filter(kind::isInstance).map(kind::cast);
    }
}
