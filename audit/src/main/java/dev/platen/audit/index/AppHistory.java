package dev.platen.audit.index;

import com.google.common.collect.Lists;
import dev.platen.audit.replay.Change;
import dev.platen.audit.replay.Outcome;
import dev.platen.core.record.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the ledger says of one app. A failure or hold that run after run repeats is one entry. */
final class AppHistory {
    /** {@code order} is the run's place in the ledger, and {@code result} where the files are. */
    record Entry(long order, RunSummary run, Outcome outcome, Optional<Position> result) {}

    private final List<Entry> entries = new ArrayList<>();
    private Optional<AppState> settled = Optional.empty();
    private Optional<AppState> stuck = Optional.empty();

    void learn(Entry entry, Change change) {
        if (stuck.filter(state -> state.change().equals(change)).isPresent()) {
            return;
        }
        entries.add(entry);
        Optional<RunSummary> published = switch (change.outcome()) {
            case PUBLISHED -> Optional.of(entry.run());
            case REMOVED -> Optional.empty();
            default -> settled.flatMap(AppState::published);
        };
        var state = Optional.of(new AppState(entry.run().pipeline(), change, entry.run(), published));
        stuck = state.filter(any -> change.outcome().isStuck());
        settled = stuck.isPresent() ? settled : state;
    }

    /** A run had nothing to do for it: the source is back at what is published. */
    void recover() {
        stuck = Optional.empty();
    }

    /** Empty if it left the source without ever being published. */
    Optional<AppState> state() {
        return stuck.or(() -> settled);
    }

    List<Entry> entries() {
        return List.copyOf(entries);
    }

    /** The last entry that says what the branch had before a run. */
    Optional<Entry> before(long order) {
        return Lists.reverse(entries).stream()
                .filter(entry -> entry.order() < order && !entry.outcome().isStuck())
                .findFirst();
    }
}
