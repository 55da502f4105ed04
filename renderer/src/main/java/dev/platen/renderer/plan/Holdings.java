package dev.platen.renderer.plan;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.platen.core.git.PublishedTree;
import dev.platen.core.record.Receipt;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * What a pipeline has at one commit of an environment branch. To read it takes a look at every folder, so it is kept
 * for as long as the branch stands still.
 *
 * @param receipts by folder, in order
 * @param drifted the folders that someone has changed since their receipts were written
 */
record Holdings(Optional<String> head, PublishedTree tree, Map<String, Receipt> receipts, Set<String> drifted) {

    static Holdings of(Optional<RevCommit> head, PublishedTree tree) {
        Map<String, Receipt> receipts = ImmutableMap.copyOf(tree.receipts());
        return new Holdings(
                head.map(ObjectId::name),
                tree,
                receipts,
                Set.copyOf(Maps.filterValues(receipts, tree::hasDrifted).keySet()));
    }
}
