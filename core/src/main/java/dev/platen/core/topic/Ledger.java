package dev.platen.core.topic;

import dev.platen.core.record.Position;
import dev.platen.core.record.Run;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The closed runs, from the first one on, as one process sees them. */
public interface Ledger {

    /** {@code reader} gets each run once, in its pipeline's order. Subscribe before the reading starts. */
    default void subscribe(Consumer<Run> reader) {
        follow((run, position) -> reader.accept(run));
    }

    /** As {@link #subscribe}, for a reader that will want to find a run again. */
    void follow(BiConsumer<Run, Position> reader);

    /** Blocks until the readers have had every run that was in the ledger at the time of the call. */
    void catchUp();
}
