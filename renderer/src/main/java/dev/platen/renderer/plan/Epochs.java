package dev.platen.renderer.plan;

import dev.platen.core.record.AppId;
import dev.platen.core.record.Event;
import dev.platen.core.record.Job;
import dev.platen.core.record.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The last refresh of each app, be it of the app, its environment or its pipeline. */
final class Epochs {

    /** {@code remotes} are the pins that it starts with. */
    record Epoch(long order, String id, Map<String, String> remotes) {}

    private final Map<Scope, Epoch> latest = new HashMap<>();
    private long order;

    synchronized void learn(List<Event> events) {
        for (Event event : events) {
            if (event.cause() instanceof Event.Refresh refresh) {
                latest.put(refresh.scope(), new Epoch(order++, Job.REFRESH_EPOCH + event.id(), Map.of()));
            } else if (event.cause() instanceof Event.Moved moved) {
                for (Event.Move move : moved.moves()) {
                    latest.put(Scope.of(move.app()), new Epoch(order++, "moved-" + event.id(), move.remotes()));
                }
            }
        }
    }

    synchronized Optional<Epoch> of(AppId app) {
        Epoch newest = null;
        for (Optional<String> environment : List.of(Optional.of(app.environment()), Optional.<String>empty())) {
            for (Optional<String> name : List.of(Optional.of(app.name()), Optional.<String>empty())) {
                Epoch epoch = latest.get(new Scope(environment, name));
                if (epoch != null && (newest == null || epoch.order() > newest.order())) {
                    newest = epoch;
                }
            }
        }
        return Optional.ofNullable(newest);
    }
}
