package dev.platen.core.git;

import com.google.common.base.Splitter;
import dev.platen.core.record.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import org.eclipse.jgit.errors.LargeObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;

/** A Git tree to read by path, with no checkout. It follows no symlink. Safe for several threads. */
public final class GitTree {

    private static final int MAX_FILE_BYTES = 100 << 20;

    private final Repository repository;
    private final Entry root;
    private final ConcurrentMap<String, SortedMap<String, Entry>> listings;
    private final Consumer<String> onLookUp;
    private final Consumer<String> onListing;

    public enum Kind {
        FILE,
        EXECUTABLE,
        SYMLINK,
        FOLDER,
        SUBMODULE
    }

    /** The root's path is empty. */
    public record Entry(String path, Kind kind, ObjectId id) {

        public boolean isFile() {
            return kind == Kind.FILE || kind == Kind.EXECUTABLE;
        }

        public boolean isFolder() {
            return kind == Kind.FOLDER;
        }

        public String name() {
            return path.substring(path.lastIndexOf('/') + 1);
        }
    }

    public GitTree(Repository repository, ObjectId tree) {
        this(repository, new Entry("", Kind.FOLDER, tree.copy()), new ConcurrentHashMap<>(), path -> {}, path -> {});
    }

    private GitTree(
            Repository repository,
            Entry root,
            ConcurrentMap<String, SortedMap<String, Entry>> listings,
            Consumer<String> onLookUp,
            Consumer<String> onListing) {
        this.repository = repository;
        this.root = root;
        this.listings = listings;
        this.onLookUp = onLookUp;
        this.onListing = onListing;
    }

    /** A view that tells of each path that is looked for, and each folder that is listed. */
    GitTree watched(Consumer<String> onLookUp, Consumer<String> onListing) {
        return new GitTree(repository, root, listings, onLookUp, onListing);
    }

    Repository repository() {
        return repository;
    }

    public static GitTree empty(Repository repository) {
        var tree = new GitTree(repository, ObjectId.zeroId());
        tree.listings.put("", new TreeMap<>());
        return tree;
    }

    /** A tree that has only the given files of this one, each at the path that is its key. */
    public GitTree rearranged(Map<String, Entry> files) {
        GitTree tree = empty(repository);
        files.forEach((path, file) -> {
            for (var entry = new Entry(path, file.kind(), file.id());
                    !entry.path().isEmpty();
                    entry = new Entry(parent(entry.path()), Kind.FOLDER, ObjectId.zeroId())) {
                tree.listings
                        .computeIfAbsent(parent(entry.path()), any -> new TreeMap<>())
                        .put(entry.name(), entry);
            }
        });
        return tree;
    }

    public static String join(String folder, String name) {
        return folder.isEmpty() ? name : folder + "/" + name;
    }

    public static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    public Entry root() {
        return root;
    }

    public Optional<Entry> entry(String path) {
        Optional<Entry> entry = Optional.of(root);
        for (String name : Splitter.on('/').omitEmptyStrings().split(path)) {
            entry = entry.flatMap(folder -> child(folder, name));
        }
        return entry;
    }

    public Optional<Entry> child(Entry folder, String name) {
        onLookUp.accept(join(folder.path(), name));
        return Optional.ofNullable(listing(folder).get(name));
    }

    /** In name order. Only a folder has any. */
    public Collection<Entry> children(Entry folder) {
        onListing.accept(folder.path());
        return listing(folder).values();
    }

    public byte[] read(Entry file) {
        try {
            return repository.open(file.id(), Constants.OBJ_BLOB).getCachedBytes(MAX_FILE_BYTES);
        } catch (LargeObjectException e) {
            throw Fault.user("%s is over the limit of %d MiB for a file", file.path(), MAX_FILE_BYTES >> 20);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private SortedMap<String, Entry> listing(Entry folder) {
        return folder.isFolder()
                ? listings.computeIfAbsent(folder.path(), path -> parse(folder))
                : Collections.emptySortedMap();
    }

    private SortedMap<String, Entry> parse(Entry folder) {
        SortedMap<String, Entry> entries = new TreeMap<>();
        try (ObjectReader reader = repository.newObjectReader()) {
            for (var tree = new CanonicalTreeParser(null, reader, folder.id()); !tree.eof(); tree.next(1)) {
                String name = tree.getEntryPathString();
                // Git's own commands make no such names, but a push can carry them.
                if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/")) {
                    throw Fault.user("the folder '%s' has an entry with the illegal name '%s'", folder.path(), name);
                }
                entries.put(
                        name,
                        new Entry(join(folder.path(), name), kind(tree.getEntryRawMode()), tree.getEntryObjectId()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Collections.unmodifiableSortedMap(entries);
    }

    private static Kind kind(int mode) {
        return switch (mode & FileMode.TYPE_MASK) {
            case FileMode.TYPE_TREE -> Kind.FOLDER;
            case FileMode.TYPE_SYMLINK -> Kind.SYMLINK;
            case FileMode.TYPE_GITLINK -> Kind.SUBMODULE;
            default -> FileMode.EXECUTABLE_FILE.equals(mode) ? Kind.EXECUTABLE : Kind.FILE;
        };
    }
}
