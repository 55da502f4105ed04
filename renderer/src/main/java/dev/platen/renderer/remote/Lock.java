package dev.platen.renderer.remote;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One render's remote inputs, kept as in a lock file: a reference that was pinned before stays where it was, a new one is
 * resolved, and all that were used go into the receipt.
 */
public final class Lock {

    private final Resolver resolver;
    private final Map<String, String> earlier;
    private final boolean force;
    private final SortedMap<String, String> used = new TreeMap<>();

    /** With {@code force}, a chart that is not pinned is downloaded even if nothing says that it changed. */
    public Lock(Resolver resolver, Map<String, String> earlier, boolean force) {
        this.resolver = resolver;
        this.earlier = earlier;
        this.force = force;
    }

    public Archive chart(Reference.Chart chart) {
        Archive archive = resolver.chart(chart, pinned(chart), force);
        used.put(chart.key(), archive.pin());
        return archive;
    }

    public Resolver.Commit commit(Reference.GitRevision revision) {
        Resolver.Commit commit = resolver.commit(revision, pinned(revision));
        used.put(revision.key(), commit.id());
        return commit;
    }

    public byte[] file(Reference.WebFile file) {
        byte[] bytes = resolver.file(file, pinned(file));
        used.put(file.key(), Blobs.digest(bytes));
        return bytes;
    }

    /**
     * Records something that a program fetched by itself, so that a move is noticed. An earlier pin stays: the program
     * may have used its own old copy, and only the refresh that follows a move drops that.
     */
    public void watch(Reference reference) {
        used.put(reference.key(), pinned(reference).orElseGet(() -> resolver.pin(reference)));
    }

    /** Whether a render that used {@code pins} is the one that this lock would give. */
    public boolean agreesWith(Map<String, String> pins) {
        return pins.entrySet().stream()
                .allMatch(pin -> Optional.ofNullable(earlier.get(pin.getKey()))
                        .or(() -> Reference.parse(pin.getKey()).map(resolver::pin))
                        .equals(Optional.of(pin.getValue())));
    }

    /** Each pin by its {@linkplain Reference#key() reference}. */
    public Map<String, String> used() {
        return ImmutableSortedMap.copyOf(used);
    }

    private Optional<String> pinned(Reference reference) {
        return Optional.ofNullable(earlier.get(reference.key()));
    }
}
