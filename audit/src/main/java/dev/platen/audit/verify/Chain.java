package dev.platen.audit.verify;

import dev.platen.core.git.GitTree;
import dev.platen.core.git.Mark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.EmptyTreeIterator;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** A branch's line of commits, oldest first. It keeps only their ids, and reads each when it is wanted. */
final class Chain {
    /** How many of someone's own commits a merge may bring. */
    private static final int LOOK_BACK = 100;

    private final String pipeline;
    private final String branch;
    private final Repository repository;
    private final List<ObjectId> ids = new ArrayList<>();
    private final Map<ObjectId, Integer> depths = new HashMap<>();

    Chain(String pipeline, String branch, Repository repository, Optional<ObjectId> head) {
        this.pipeline = pipeline;
        this.branch = branch;
        this.repository = repository;
        for (Optional<ObjectId> id = head; id.isPresent(); id = parent(read(id.get()))) {
            depths.put(id.get(), ids.size());
            ids.add(id.get());
        }
    }

    int size() {
        return ids.size();
    }

    RevCommit get(int index) {
        return read(ids.get(size() - 1 - index));
    }

    Optional<Integer> indexOf(String commit) {
        return Optional.ofNullable(depths.get(ObjectId.fromString(commit))).map(depth -> size() - 1 - depth);
    }

    /** The files after a commit; none before the first. */
    GitTree tree(int index) {
        return index < 0
                ? GitTree.empty(repository)
                : new GitTree(repository, get(index).getTree());
    }

    /** The paths whose content or mode a commit changed. */
    List<String> changed(int index) {
        try (var walk = new TreeWalk(repository)) {
            if (index == 0) {
                walk.addTree(new EmptyTreeIterator());
            } else {
                walk.addTree(get(index - 1).getTree());
            }
            walk.addTree(get(index).getTree());
            walk.setRecursive(true);
            walk.setFilter(TreeFilter.ANY_DIFF);
            List<String> paths = new ArrayList<>();
            while (walk.next()) {
                paths.add(walk.getPathString());
            }
            return paths;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The run that a commit's trailers name, if it is one for this branch. */
    Optional<String> runOf(RevCommit commit) {
        return Mark.fromTrailers(commit)
                .map(Mark::platen)
                .filter(writer ->
                        writer.pipeline().equals(pipeline) && writer.branch().equals(branch))
                .map(Mark.Writer::run);
    }

    /** The one with the latest run behind it: after a {@code git pull}, that is the second. */
    private Optional<ObjectId> parent(RevCommit commit) {
        return Stream.of(commit.getParents()).map(RevCommit::copy).max(Comparator.comparing(this::latestRun));
    }

    private String latestRun(ObjectId from) {
        return Stream.iterate(
                        Optional.of(read(from)),
                        Optional::isPresent,
                        commit -> Stream.of(commit.orElseThrow().getParents())
                                .findFirst()
                                .map(this::read))
                .limit(LOOK_BACK)
                .flatMap(commit -> commit.flatMap(this::runOf).stream())
                .findFirst()
                .orElse("");
    }

    private RevCommit read(ObjectId id) {
        try {
            return RevCommit.parse(repository.open(id, Constants.OBJ_COMMIT).getCachedBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
