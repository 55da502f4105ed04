package dev.platen.renderer.plan;

import dev.platen.core.git.GitTree;
import dev.platen.core.record.Fault;
import dev.platen.renderer.config.App;
import dev.platen.renderer.config.Config;
import dev.platen.renderer.config.ConfigReader;
import dev.platen.renderer.tool.Toolbox;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.revwalk.RevCommit;

/** The source at one commit: its apps, and the recipe of each. Safe for several threads. */
public final class Snapshot {

    private final SourceRepo repo;
    private final String commit;
    private final GitTree tree;
    private final Config config;
    private final Toolbox toolbox;
    private final ConcurrentMap<String, Optional<Pinned>> pins = new ConcurrentHashMap<>();

    /** The files that a source is read from, and their commit. */
    record Pinned(String commit, GitTree tree, Optional<SourceRepo.Pin> pin) {}

    /**
     * Reads {@code platen.yaml}, and throws a {@link Fault} if that is broken.
     *
     * @param tree the commit's own, or the work tree that grew from it
     */
    public Snapshot(SourceRepo repo, String commit, GitTree tree, Toolbox toolbox) {
        this.repo = repo;
        this.commit = commit;
        this.tree = tree;
        this.toolbox = toolbox;
        this.config = ConfigReader.read(tree);
    }

    public static Snapshot of(SourceRepo repo, RevCommit commit, Toolbox toolbox) {
        return new Snapshot(repo, commit.name(), new GitTree(repo.repository(), commit.getTree()), toolbox);
    }

    public Config config() {
        return config;
    }

    public String commit() {
        return commit;
    }

    public SourceRepo repo() {
        return repo;
    }

    /** Reads Git objects only. Throws a {@link Fault} if the app is broken in a way that shows without rendering. */
    public Recipe recipe(App app) {
        return new Recipes(this, toolbox).of(app);
    }

    /** The refs that the recipes so far depend on. One that was not found has an empty id under each of its names. */
    public Map<String, String> refsRead() {
        Map<String, String> refs = new TreeMap<>();
        pins.forEach((revision, found) -> found.flatMap(Pinned::pin)
                .ifPresentOrElse(
                        pin -> pin.ref()
                                .ifPresent(ref -> refs.put(ref, pin.target().name())),
                        () -> Stream.of(Constants.R_TAGS, Constants.R_HEADS)
                                .forEach(kind -> refs.put(kind + revision, ""))));
        return refs;
    }

    /** Each revision is resolved once, so all the apps of a snapshot agree on it. */
    Pinned at(String revision) {
        if (repo.follows(revision)) {
            return new Pinned(commit, tree, Optional.empty());
        }
        return pins.computeIfAbsent(
                        revision,
                        name -> repo.resolve(name)
                                .map(pin -> new Pinned(
                                        pin.commit().name(),
                                        new GitTree(
                                                repo.repository(), pin.commit().getTree()),
                                        Optional.of(pin))))
                .orElseThrow(() ->
                        Fault.user("source.targetRevision: the repo has no branch, tag or commit '%s'", revision));
    }
}
