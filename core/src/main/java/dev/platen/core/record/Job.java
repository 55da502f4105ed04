package dev.platen.core.record;

/** Asks a worker for one app. It carries no settings: the worker reads them from Git. */
public record Job(String pipeline, String run, String commit, AppId app, String revision) {

    /** Equal revisions share a key, hence a partition, hence a worker's cache. */
    public String key() {
        return pipeline + "/" + app + "@" + revision;
    }
}
