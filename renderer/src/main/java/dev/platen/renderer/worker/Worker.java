package dev.platen.renderer.worker;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import dev.platen.core.git.Mirror;
import dev.platen.core.record.AppMetadata;
import dev.platen.core.record.Bundle;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Folder;
import dev.platen.core.record.Job;
import dev.platen.core.record.Pipeline;
import dev.platen.core.record.Receipt;
import dev.platen.core.record.Result;
import dev.platen.renderer.plan.Recipe;
import dev.platen.renderer.plan.Snapshot;
import dev.platen.renderer.plan.SourceRepo;
import dev.platen.renderer.tool.Toolbox;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers jobs, from the cache or by rendering. Safe for several threads. */
public final class Worker {

    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private static final int SNAPSHOTS_KEPT = 8;

    /** A pipeline, and the mirror of its source. */
    public record Origin(Pipeline pipeline, Mirror mirror) {}

    public enum Lookup {
        HIT,
        MISS
    }

    private final Map<String, Origin> origins;
    private final Toolbox toolbox;
    private final RenderCache cache;
    private final Consumer<Lookup> meter;
    private final Cache<String, Snapshot> snapshotsByRun = CacheBuilder.newBuilder()
            .maximumSize(SNAPSHOTS_KEPT)
            .expireAfterAccess(Duration.ofMinutes(5))
            .build();

    public Worker(Collection<Origin> origins, Toolbox toolbox, RenderCache cache, Consumer<Lookup> meter) {
        this.origins = Maps.uniqueIndex(origins, origin -> origin.pipeline().name());
        this.toolbox = toolbox;
        this.cache = cache;
        this.meter = meter;
    }

    /** Never throws: what goes wrong is the result. */
    public Result work(Job job) {
        try {
            Origin origin = Optional.ofNullable(origins.get(job.pipeline()))
                    .orElseThrow(() -> Fault.passing("a worker has no pipeline %s", job.pipeline()));
            Recipe recipe = recipe(origin, job);
            RenderCache.Cached output = render(job, recipe);
            Folder manifests = output.files().open();
            Receipt receipt = recipe.receipt(job.pipeline(), job.commit(), manifests);
            Folder whole = manifests.with(new AppMetadata(origin.mirror().url(), job.commit(), receipt));
            return new Result.Rendered(
                    job.pipeline(), job.run(), job.app(), receipt, Bundle.of(whole), output.warnings());
        } catch (RuntimeException e) {
            return new Result.Failed(job.pipeline(), job.run(), job.app(), Failure.of(e));
        }
    }

    private RenderCache.Cached render(Job job, Recipe recipe) {
        Optional<RenderCache.Cached> cached = cache.get(job.revision());
        meter.accept(cached.isPresent() ? Lookup.HIT : Lookup.MISS);
        return cached.orElseGet(() -> {
            LOG.debug("Rendering {} for run {}", job.app(), job.run());
            Rendering rendering = Rendering.of(recipe, toolbox);
            var output = new RenderCache.Cached(Bundle.of(rendering.folder()), rendering.warnings());
            cache.put(job.revision(), output);
            return output;
        });
    }

    /** The recipe that the planner saw. Whatever stands in the way is this worker's trouble, and no fault of the app. */
    private Recipe recipe(Origin origin, Job job) {
        try {
            return matchingRecipe(origin, job);
        } catch (Fault behind) {
            origin.mirror().fetch();
            snapshotsByRun.invalidate(job.run());
        }
        try {
            return matchingRecipe(origin, job);
        } catch (Fault mismatch) {
            throw Fault.passing("a worker cannot follow the plan: %s", mismatch.getMessage());
        }
    }

    private Recipe matchingRecipe(Origin origin, Job job) {
        Snapshot snapshot = snapshotsByRun.asMap().computeIfAbsent(job.run(), run -> {
            SourceRepo repo = SourceRepo.of(origin.pipeline(), origin.mirror());
            RevCommit commit = repo.commit(ObjectId.fromString(job.commit()))
                    .orElseThrow(() -> Fault.passing("the source has no commit %s", job.commit()));
            return Snapshot.of(repo, commit, toolbox);
        });
        Recipe recipe = snapshot.recipe(
                snapshot.config().app(job.app()).orElseThrow(() -> Fault.passing("there is no app %s", job.app())));
        if (!recipe.revision().equals(job.revision())) {
            throw Fault.passing(
                    "it finds another revision; has the planner the same release of Platen, and the same tools %s?",
                    recipe.facts().tools());
        }
        return recipe;
    }
}
