package dev.platen.audit.replay;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How every pipeline stands, as {@code /api/v1/status} gives it.
 *
 * @param holds the changes that wait for approval
 */
public record Status(List<PipelineStatus> pipelines, List<Hold> holds) {

    public record Hold(String id) {}

    public enum State {
        /** No run has closed yet. */
        WAITING,
        OK,
        /** The last run left something undone, and will be repeated. */
        RETRYING,
        /** Something needs a person. */
        FAILING
    }

    /** The environments are those of the last run that got as far as each. */
    public record PipelineStatus(
            String name, State state, Optional<RunStatus> lastRun, List<EnvironmentStatus> environments) {}

    /** {@code causes} holds the type of each event, and {@code problems} all that went wrong outside any app. */
    public record RunStatus(
            String id,
            Optional<String> commit,
            Instant closed,
            List<String> causes,
            List<String> problems,
            List<String> warnings) {}

    /**
     * One environment.
     *
     * @param commit the source commit of that run
     * @param head the branch's commit after it
     * @param skipped how many apps were up to date, and so not rendered
     * @param apps all the others, and the skipped ones that have warnings
     */
    public record EnvironmentStatus(
            String name, String branch, String commit, Optional<String> head, int skipped, List<AppStatus> apps) {}

    /** {@code outcome} is {@code published}, {@code unchanged}, {@code removed}, {@code withheld}, {@code failed} or {@code skipped}. */
    public record AppStatus(String name, String outcome, Optional<String> error, List<String> warnings) {}
}
