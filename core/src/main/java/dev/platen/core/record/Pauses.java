package dev.platen.core.record;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pauses that stand after a pipeline's events. Reading the latest events again changes nothing. */
public final class Pauses {

    public record Pause(Scope scope, Optional<String> reason, String sender, Instant since) {}

    private final Map<Scope, Pause> standing = new LinkedHashMap<>();

    /** Resuming ends every pause within its scope, and none that is wider. */
    public synchronized void learn(List<Event> events) {
        for (Event event : events) {
            if (event.cause() instanceof Event.Pause pause) {
                standing.put(pause.scope(), new Pause(pause.scope(), pause.reason(), event.sender(), event.at()));
            } else if (event.cause() instanceof Event.Resume resume) {
                standing.keySet().removeIf(resume.scope()::covers);
            }
        }
    }

    public synchronized List<Pause> all() {
        return List.copyOf(standing.values());
    }

    public synchronized boolean cover(Scope scope) {
        return standing.keySet().stream().anyMatch(paused -> paused.covers(scope));
    }
}
