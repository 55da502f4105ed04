package dev.platen.renderer.plan;

import static java.util.stream.Collectors.toSet;

import dev.platen.core.record.AppId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Event;
import dev.platen.core.record.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The holds that an operator has released. An approval counts only for a standing hold, and ends with it. */
final class Approvals {

    private final Map<AppId, String> holds = new HashMap<>();
    private final Set<String> approved = new TreeSet<>();

    synchronized void hear(List<Event> events) {
        for (Event event : events) {
            if (event.cause() instanceof Event.Approve approve && holds.containsValue(approve.hold())) {
                approved.add(approve.hold());
            }
        }
    }

    /** A hold outlasts a run that could not get to it. */
    synchronized void learn(Run run) {
        if (run.failure().isEmpty() && run.branches().stream().allMatch(BranchOutcome.Landed.class::isInstance)) {
            holds.keySet()
                    .retainAll(run.apps()
                            .filter(app -> !(app instanceof AppOutcome.Rendered || app instanceof AppOutcome.Removed))
                            .map(AppOutcome::app)
                            .collect(toSet()));
        }
        run.apps().forEach(app -> {
            if (app instanceof AppOutcome.Held held) {
                holds.put(held.app(), held.id());
            }
        });
        approved.retainAll(holds.values());
    }

    synchronized List<String> all() {
        return List.copyOf(approved);
    }
}
