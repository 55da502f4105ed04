package dev.platen.renderer.plan;

import dev.platen.core.record.Event;
import dev.platen.core.record.Prose;
import dev.platen.core.topic.Delivery;
import dev.platen.core.topic.Lane;
import dev.platen.core.topic.Ledger;
import dev.platen.core.topic.Outbox;
import dev.platen.core.topic.Topic;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plans one pipeline's previews on a lane of their own. Of the events that wait for one pull request, the last counts. */
public final class PreviewLoop implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(PreviewLoop.class);

    private final PreviewPlanner planner;
    private final Ledger ledger;
    private final Outbox outbox;
    private final Lane lane;
    private final ConcurrentMap<Integer, Delivery<Event>> latest = new ConcurrentHashMap<>();

    public PreviewLoop(String pipeline, PreviewPlanner planner, Ledger ledger, Outbox outbox) {
        this.planner = planner;
        this.ledger = ledger;
        this.outbox = outbox;
        this.lane = new Lane("previews-" + pipeline);
    }

    void take(Delivery<Event> event, Event.Proposal proposal) {
        int number = proposal.pull().number();
        latest.put(number, event);
        lane.run(() -> {
            if (latest.remove(number, event)) {
                ledger.catchUp();
                PreviewPlanner.Draft draft = planner.plan(event.value().sender(), proposal);
                LOG.info(
                        "{}: planned {} for pull request {}",
                        event.value().pipeline(),
                        Prose.count(draft.jobs().size(), "render"),
                        number);
                // The plan must be ahead of its answers in the topic.
                outbox.insist(Topic.PREVIEWS, draft.records());
                outbox.insist(Topic.PREVIEW_JOBS, draft.jobs());
            }
            event.acknowledge();
        });
    }

    @Override
    public void close() {
        lane.close();
    }
}
