package dev.platen.core.topic;

import dev.platen.core.record.Run;
import java.util.function.Consumer;

/** The closed runs, from the first one on, as one process sees them. */
public interface Ledger {

    /** {@code reader} gets each run once, in its pipeline's order. Subscribe before the reading starts. */
    void subscribe(Consumer<Run> reader);

    /** Blocks until the readers have had every run that was in the ledger at the time of the call. */
    void catchUp();
}
