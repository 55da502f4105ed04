package dev.platen.publisher.forge;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.platen.core.preview.Report;
import dev.platen.core.preview.Review;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.Event;
import dev.platen.core.record.ForgeAccount;
import dev.platen.core.record.Pipeline;
import dev.platen.core.record.PullRequest;
import dev.platen.core.record.Run;
import dev.platen.publisher.preview.Markdown;
import dev.platen.publisher.preview.Reviewer;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import org.eclipse.jgit.lib.Constants;

/** Words previews and runs for each pipeline's forge. Every method returns at once. */
public final class Herald implements Reviewer.Audience, AutoCloseable {

    private final Map<String, Pipeline> pipelines;
    private final Optional<URI> console;
    private final Map<String, Courier> couriers = new HashMap<>();

    private record Said(String commit, Forge.State state) {}

    /** Of the last run of each pipeline. */
    private final ConcurrentMap<String, Said> lastSaid = new ConcurrentHashMap<>();

    /** {@code backOff} is the first wait after a failure that may pass. */
    public Herald(
            Collection<Pipeline> pipelines,
            Optional<URI> console,
            Function<ForgeAccount, Forge> connect,
            Duration backOff) {
        this.pipelines = Maps.uniqueIndex(pipelines, Pipeline::name);
        this.console = console;
        pipelines.forEach(pipeline -> pipeline.forge()
                .ifPresent(account ->
                        couriers.put(pipeline.name(), new Courier(pipeline.name(), connect.apply(account), backOff))));
    }

    @Override
    public void tell(Review review, Runnable told) {
        Courier courier = couriers.get(review.pipeline());
        if (courier == null) {
            told.run();
            return;
        }
        PullRequest pull = review.pull();
        Optional<URI> link = link("/pipelines/%s/previews/%d".formatted(review.pipeline(), pull.number()));
        String marker = "<!-- platen: %s -->\n".formatted(review.pipeline());
        // The comment goes first: people look for it when the status changes.
        review.report()
                .ifPresent(report -> courier.send(
                        "the comment on pull request " + pull.number(),
                        forge -> forge.comment(
                                pull.number(),
                                marker,
                                Markdown.of(report, link, forge.commentLimit() - marker.length())),
                        () -> {}));
        boolean dropped = review.stage() == Review.Stage.CLOSED;
        var status = new Forge.Status(
                pull.head(),
                pull.ref(),
                "platen/%s/preview".formatted(review.pipeline()),
                review.report()
                        .map(report -> Forge.State.after(report.failures()))
                        .orElse(dropped ? Forge.State.ERROR : Forge.State.PENDING),
                review.report()
                        .map(Report::headline)
                        .orElse(dropped ? "Closed or superseded before the preview ended" : "Rendering"),
                link);
        courier.send("the preview's status on " + pull.head(), forge -> forge.set(status), told);
    }

    /** A run that only repeats what is known of its commit leaves the earlier run's status. */
    public void tell(Run run) {
        Courier courier = couriers.get(run.pipeline());
        if (courier == null || run.source().isEmpty()) {
            return;
        }
        var status = new Forge.Status(
                run.source().get().id(),
                Constants.R_HEADS
                        + requireNonNull(pipelines.get(run.pipeline())).branch(),
                "platen/" + run.pipeline(),
                RunWording.state(run),
                RunWording.description(run),
                link("/runs/" + run.id()));
        var gist = new Said(status.commit(), status.state());
        boolean known = gist.equals(lastSaid.put(run.pipeline(), gist))
                || (status.state() == Forge.State.SUCCESS
                        && run.events().stream().allMatch(event -> event.cause() instanceof Event.Start));
        if (!known || run.apps().anyMatch(AppOutcome::writes)) {
            courier.send("the status on " + status.commit(), forge -> forge.set(status), () -> {});
        }
    }

    @Override
    public void close() {
        couriers.values().forEach(Courier::close);
    }

    private Optional<URI> link(String path) {
        return console.map(root -> root.resolve(path));
    }
}
