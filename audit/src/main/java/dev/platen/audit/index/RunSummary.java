package dev.platen.audit.index;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.platen.audit.replay.Outcome;
import dev.platen.audit.replay.RunHeader;
import dev.platen.core.record.Prose;
import dev.platen.core.record.Run;
import dev.platen.core.record.SourceCommit;
import java.time.Instant;
import java.util.Optional;

/**
 * A run in a list.
 *
 * @param commit the source commit
 * @param problem whether something went wrong outside any app
 */
public record RunSummary(
        String id,
        String pipeline,
        Instant closed,
        Optional<String> commit,
        String subject,
        String author,
        String causes,
        String senders,
        boolean problem,
        int published,
        int removed,
        int held,
        int failed) {

    static RunSummary of(Run run) {
        RunHeader header = RunHeader.of(run);
        Multiset<Outcome> outcomes =
                HashMultiset.create(run.apps().map(Outcome::of).toList());
        // The index keeps one for every run, and few of these differ.
        return new RunSummary(
                run.id(),
                run.pipeline().intern(),
                run.closed(),
                run.source().map(SourceCommit::id),
                run.source().map(SourceCommit::subject).orElse(""),
                run.source().map(SourceCommit::authorName).orElse("").intern(),
                String.join(", ", header.causes()).intern(),
                Prose.some(header.senders(), 3).intern(),
                !header.problems().isEmpty(),
                outcomes.count(Outcome.PUBLISHED),
                outcomes.count(Outcome.REMOVED),
                outcomes.count(Outcome.HELD),
                outcomes.count(Outcome.FAILED));
    }
}
