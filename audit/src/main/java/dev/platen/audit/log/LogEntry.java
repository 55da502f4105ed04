package dev.platen.audit.log;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.platen.audit.replay.Change;
import dev.platen.audit.replay.RunHeader;
import java.util.List;

/** A run, and those of its changes that were asked for. */
public record LogEntry(@JsonUnwrapped RunHeader header, List<Change> changes) {}
