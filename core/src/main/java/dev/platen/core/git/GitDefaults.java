package dev.platen.core.git;

import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;

/** JGit's settings for a process that commits often. They reach a local remote too, which JGit itself serves. */
public final class GitDefaults {

    private GitDefaults() {}

    /** Call it before any repo is open. Any Git configuration overrides these. */
    public static void install() {
        var defaults = new Config();
        // JGit would keep for an hour each pack that it has repacked, and so repack again at every fetch and push.
        defaults.setString("gc", null, "prunePackExpire", "now");
        // With bitmaps, serving one new commit walks its whole tree.
        defaults.setBoolean("pack", null, "buildBitmaps", false);
        SystemReader.setInstance(new SystemReader.Delegate(SystemReader.getInstance()) {
            @Override
            public FileBasedConfig openJGitConfig(Config parent, FS fs) {
                return super.openJGitConfig(defaults, fs);
            }
        });
        FS.FileStoreAttributes.setBackground(true);
    }
}
