package dev.platen.core.record;

import java.util.Map;
import java.util.Optional;

/**
 * Asks a worker for one app. It carries no settings: the worker reads them from Git.
 *
 * @param remotes the pins that the render is to keep, by reference
 */
public record Job(
        String pipeline,
        String run,
        String commit,
        AppId app,
        String revision,
        Optional<String> epoch,
        Map<String, String> remotes) {

    /** How the epoch of an operator's refresh starts. */
    public static final String REFRESH_EPOCH = "refresh-";

    /** Equal revisions share a key, hence a partition, hence a worker's cache. */
    public String key() {
        return pipeline + "/" + app + "@" + revision;
    }

    /** Whether what is not pinned must be downloaded again, whatever its server says about it. */
    public boolean followsRefresh() {
        return epoch.filter(id -> id.startsWith(REFRESH_EPOCH)).isPresent();
    }
}
