package dev.platen.audit.index;

import dev.platen.audit.replay.Change;
import java.util.Optional;

/**
 * How an app stands.
 *
 * @param change the last that any run did, or still fails to do
 * @param since the run that first did that
 * @param published the run that wrote what the branch has
 */
public record AppState(String pipeline, Change change, RunSummary since, Optional<RunSummary> published) {}
