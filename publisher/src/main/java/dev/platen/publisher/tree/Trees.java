package dev.platen.publisher.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.platen.core.record.Bundle;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEditor;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;

/** Builds a branch's next tree from Git objects, with no work tree. */
public final class Trees {

    private Trees() {}

    /** All that the changes do not name keeps its object id and mode. */
    public static ObjectId apply(
            ObjectReader reader,
            ObjectInserter inserter,
            Optional<RevCommit> parent,
            Map<String, Optional<Bundle>> folders,
            Map<String, String> metadata)
            throws IOException {
        DirCache index = parent.isPresent() ? DirCache.read(reader, parent.get().getTree()) : DirCache.newInCore();
        DirCacheEditor removals = index.editor();
        folders.keySet().forEach(folder -> removals.add(new DirCacheEditor.DeleteTree(folder)));
        removals.finish();

        DirCacheEditor additions = index.editor();
        for (var folder : folders.entrySet()) {
            for (var file : folder.getValue()
                    .map(bundle -> bundle.open().files())
                    .orElseGet(TreeMap::new)
                    .entrySet()) {
                additions.add(write(inserter, folder.getKey() + "/" + file.getKey(), file.getValue()));
            }
        }
        for (var file : metadata.entrySet()) {
            additions.add(write(inserter, file.getKey(), file.getValue()));
        }
        additions.finish();
        return index.writeTree(inserter);
    }

    private static DirCacheEditor.PathEdit write(ObjectInserter inserter, String path, String text) throws IOException {
        ObjectId blob = inserter.insert(Constants.OBJ_BLOB, text.getBytes(UTF_8));
        return new DirCacheEditor.PathEdit(path) {
            @Override
            public void apply(DirCacheEntry entry) {
                entry.setFileMode(FileMode.REGULAR_FILE);
                entry.setObjectId(blob);
            }
        };
    }
}
