package dev.platen.publisher.guard;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import dev.platen.core.git.GitTree;
import dev.platen.core.git.PublishedTree;
import dev.platen.core.record.Folder;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Receipt;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** One environment's folders before a change: as they are published, or as a preview's base renders them. */
public interface Standing {

    /** Those whose contents are known. */
    List<String> folders();

    /** How many apps the environment has. */
    int size();

    Folder read(String folder);

    Optional<Receipt> receipt(String folder);

    static Standing of(Plan.Environment environment, PublishedTree tree) {
        Set<String> named = environment.tasks().stream().map(Plan.Task::folder).collect(toSet());
        Supplier<List<String>> folders = Suppliers.memoize(() -> tree.receipts().keySet().stream()
                .filter(folder -> GitTree.parent(folder).equals(environment.path()) || named.contains(folder))
                .toList());
        return new Standing() {
            @Override
            public List<String> folders() {
                return folders.get();
            }

            @Override
            public int size() {
                return folders().size();
            }

            @Override
            public Folder read(String folder) {
                return tree.read(folder);
            }

            @Override
            public Optional<Receipt> receipt(String folder) {
                return tree.receipt(folder);
            }
        };
    }
}
