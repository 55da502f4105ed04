package dev.platen.publisher.push;

import com.google.common.collect.Comparators;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Position;
import dev.platen.core.topic.Ledger;
import java.time.Instant;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Knows which plans the ledger has answered, in constant space: a pipeline's plans close in topic order. */
final class ClosedRuns {

    private record Latest(Position plan, Instant planned) {}

    private final Ledger ledger;
    private final ConcurrentMap<String, Latest> latest = new ConcurrentHashMap<>();

    ClosedRuns(Ledger ledger) {
        this.ledger = ledger;
        ledger.subscribe(run -> latest.merge(
                run.pipeline(),
                new Latest(run.plan(), run.planned()),
                (before, now) -> new Latest(now.plan(), Comparators.max(before.planned(), now.planned()))));
    }

    /** The time is checked too, because a topic that was made anew starts its offsets again. */
    boolean contains(Plan plan, Position position) {
        ledger.catchUp();
        Latest last = latest.get(plan.pipeline());
        return last != null
                && last.plan().partition() == position.partition()
                && last.plan().offset() >= position.offset()
                && !plan.at().isAfter(last.planned());
    }
}
