package dev.platen.renderer.plan;

import dev.platen.core.git.GitUrls;
import dev.platen.core.git.Mirror;
import dev.platen.core.record.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.errors.AmbiguousObjectException;
import org.eclipse.jgit.errors.IncorrectObjectTypeException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * The repo that holds {@code platen.yaml}: a server's mirror, or a user's clone.
 *
 * @param urls the names that it goes by, the usual one first
 * @param branch the one that the pipeline follows
 */
public record SourceRepo(Repository repository, List<String> urls, String branch) {

    /**
     * Where a {@code targetRevision} leads.
     *
     * @param ref absent if it is a commit id, which cannot move
     * @param target what the ref holds, which is not the commit in the case of an annotated tag
     */
    public record Pin(Optional<String> ref, ObjectId target, RevCommit commit) {}

    public static SourceRepo of(Pipeline pipeline, Mirror mirror) {
        return new SourceRepo(mirror.repository(), List.of(mirror.url()), pipeline.branch());
    }

    public String url() {
        return urls.get(0);
    }

    public boolean goesBy(String url) {
        return urls.stream().anyMatch(own -> GitUrls.sameRepo(own, url));
    }

    /** Whether a {@code targetRevision} means the commit of the run. */
    public boolean follows(String revision) {
        return List.of("", Constants.HEAD, branch, Constants.R_HEADS + branch).contains(revision);
    }

    public Optional<Pin> resolve(String revision) {
        try {
            for (String prefix : List.of("", Constants.R_TAGS, Constants.R_HEADS, "refs/remotes/origin/")) {
                String name = prefix + revision;
                Ref ref = name.startsWith(Constants.R_REFS) && Repository.isValidRefName(name)
                        ? repository.exactRef(name)
                        : null;
                ObjectId target = ref == null ? null : ref.getObjectId();
                if (target != null) {
                    return commit(target).map(commit -> new Pin(Optional.of(name), target, commit));
                }
            }
            ObjectId id = revision.matches("[0-9a-f]{7,40}") ? repository.resolve(revision) : null;
            return Optional.ofNullable(id)
                    .flatMap(this::commit)
                    .map(commit -> new Pin(Optional.empty(), commit, commit));
        } catch (AmbiguousObjectException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Optional<RevCommit> commit(ObjectId id) {
        try (var walk = new RevWalk(repository)) {
            return Optional.of(walk.parseCommit(id));
        } catch (MissingObjectException | IncorrectObjectTypeException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
