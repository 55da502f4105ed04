package dev.platen.audit.verify;

import dev.platen.core.git.GitTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.EmptyTreeIterator;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** A branch's commits along first parents, oldest first. It keeps only their ids, and reads each when it is wanted. */
final class Chain {
    private final Repository repository;
    private final List<ObjectId> ids = new ArrayList<>();
    private final Map<ObjectId, Integer> depths = new HashMap<>();

    Chain(Repository repository, Optional<ObjectId> head) {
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

    private static Optional<ObjectId> parent(RevCommit commit) {
        return commit.getParentCount() == 0
                ? Optional.empty()
                : Optional.of(commit.getParent(0).copy());
    }

    private RevCommit read(ObjectId id) {
        try {
            return RevCommit.parse(repository.open(id, Constants.OBJ_COMMIT).getCachedBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
