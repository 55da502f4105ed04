package dev.platen.renderer.plan;

import dev.platen.core.record.AppId;
import dev.platen.core.record.Event;
import dev.platen.core.record.Job;
import dev.platen.core.record.Scope;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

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
        return Stream.of(Optional.of(app.environment()), Optional.<String>empty())
                .flatMap(environment -> Stream.of(
                        new Scope(environment, Optional.of(app.name())), new Scope(environment, Optional.empty())))
                .map(latest::get)
                .filter(Objects::nonNull)
                .max(Comparator.comparingLong(Epoch::order));
    }
}
