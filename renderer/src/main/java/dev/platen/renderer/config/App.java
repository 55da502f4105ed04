package dev.platen.renderer.config;

import dev.platen.core.git.GitTree;
import dev.platen.core.record.AppId;

/**
 * An entry of {@code apps}, for one of its environments.
 *
 * @param namespace empty if the entry names none
 * @param source still YAML, because override files are merged into it
 */
public record App(
        String name,
        Environment environment,
        String namespace,
        String project,
        Field source,
        Layout layout,
        Secrets secrets) {

    public enum Layout {
        SPLIT,
        SINGLE
    }

    /** What to do about a Secret that holds a value. */
    public enum Secrets {
        REJECT,
        ALLOW,
        OMIT
    }

    public AppId id() {
        return new AppId(environment.name(), name);
    }

    public String folder() {
        return GitTree.join(environment.path(), name);
    }
}
