package dev.platen.renderer.plan;

import dev.platen.core.record.Event;
import dev.platen.core.topic.Delivery;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The planner's role: a {@link RunLoop} for each pipeline. */
public final class Planners implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Planners.class);

    private final Map<String, RunLoop> loops;

    public Planners(Map<String, RunLoop> loops) {
        this.loops = Map.copyOf(loops);
    }

    public void start() {
        loops.values().forEach(RunLoop::start);
    }

    void take(Delivery<Event> event) {
        RunLoop loop = loops.get(event.value().pipeline());
        if (loop == null) {
            LOG.warn(
                    "Dropping event {}: this planner has no pipeline {}",
                    event.value().id(),
                    event.value().pipeline());
            event.acknowledge();
        } else {
            loop.take(event);
        }
    }

    @Override
    public void close() {
        loops.values().forEach(RunLoop::close);
    }
}
