package dev.platen.renderer.plan;

import dev.platen.core.git.GitTree;
import dev.platen.core.git.TreeMemo;
import dev.platen.renderer.config.Config;
import dev.platen.renderer.config.ConfigReader;
import dev.platen.renderer.source.Setup;
import org.eclipse.jgit.revwalk.RevCommit;

/** Opens a repo's commits. It reads {@code platen.yaml} again only if that, or what it includes, differs. */
public final class Snapshots {

    private final SourceRepo repo;
    private final Setup setup;
    private final TreeMemo<String, Config> configs = new TreeMemo<>();

    public Snapshots(SourceRepo repo, Setup setup) {
        this.repo = repo;
        this.setup = setup;
    }

    public SourceRepo repo() {
        return repo;
    }

    /** Throws a {@link Fault} if the configuration is broken. */
    public Snapshot at(RevCommit commit) {
        var tree = new GitTree(repo.repository(), commit.getTree());
        Config config =
                configs.get(tree, Config.FILE).orElseGet(() -> configs.put(tree, Config.FILE, ConfigReader::read));
        return new Snapshot(repo, commit.name(), tree, config, setup);
    }
}
