package dev.platen.core.record;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a run is to change. A plan with a {@code failure} has no branches, and changes nothing.
 *
 * @param source absent if the source could not be read
 * @param refs the source's refs that the plan depends on, and where they stood
 * @param approvals the ids of the holds that an operator has released
 */
public record Plan(
        String pipeline,
        String run,
        Instant at,
        List<Event> events,
        Optional<SourceCommit> source,
        Map<String, String> refs,
        Optional<Failure> failure,
        List<Branch> branches,
        List<String> approvals,
        List<String> warnings)
        implements RunRecord {

    public Stream<Task> tasks() {
        return branches.stream()
                .flatMap(branch -> branch.environments().stream())
                .flatMap(environment -> environment.tasks().stream());
    }

    public List<Render> renders() {
        return tasks().filter(Render.class::isInstance).map(Render.class::cast).toList();
    }

    public List<Job> jobs() {
        return renders().stream()
                .map(task -> new Job(
                        pipeline,
                        run,
                        source.orElseThrow().id(),
                        task.app(),
                        task.revision(),
                        task.epoch(),
                        task.remotes()))
                .toList();
    }

    /**
     * One branch of the environment repo, as the planner found it.
     *
     * @param base the run that last wrote to it; the plan is stale once that is another
     */
    public record Branch(String name, Optional<String> head, Optional<String> base, List<Environment> environments) {}

    /**
     * One environment's part of the plan.
     *
     * @param skipped how many of its apps are up to date, and have no task
     */
    public record Environment(
            String name, String path, boolean atomic, boolean paused, int skipped, List<Task> tasks) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Render.class, name = "render"),
        @JsonSubTypes.Type(value = Fail.class, name = "fail"),
        @JsonSubTypes.Type(value = Remove.class, name = "remove"),
        @JsonSubTypes.Type(value = Wait.class, name = "wait")
    })
    public sealed interface Task {

        AppId app();

        String folder();
    }

    /** {@code reasons} say, for people, why the app differs. */
    public record Render(
            AppId app,
            String folder,
            String revision,
            Optional<String> epoch,
            Map<String, String> remotes,
            List<String> reasons)
            implements Task {
        /** The one reason for an app that has no folder yet. */
        public static final String NEW = "the app is new on this branch";
    }

    /**
     * A ready-made result.
     *
     * @param revision present if the failure is that of an earlier render of this revision
     */
    public record Fail(
            AppId app, String folder, Optional<String> revision, Failure failure, Map<String, String> remotes)
            implements Task {

        public Fail(AppId app, String folder, Failure failure) {
            this(app, folder, Optional.empty(), failure, Map.of());
        }
    }

    /** The folder stays for as long as any of its {@code successors} fails: the same app, moved or renamed. */
    public record Remove(AppId app, String folder, List<AppId> successors) implements Task {}

    /** The app differs from what is published, but is paused. */
    public record Wait(AppId app, String folder) implements Task {}
}
