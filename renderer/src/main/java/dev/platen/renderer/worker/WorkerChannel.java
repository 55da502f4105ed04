package dev.platen.renderer.worker;

import dev.platen.core.topic.Outbox;
import dev.platen.core.topic.RunTag;
import dev.platen.core.topic.Topic;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Binds the workers to the two topics of jobs. Jobs with different keys run side by side. */
@ApplicationScoped
class WorkerChannel {

    private final RightOfWay rightOfWay = new RightOfWay(Duration.ofMillis(200));
    private final Worker worker;
    private final PreviewWorker previews;
    private final Outbox outbox;

    WorkerChannel(Worker worker, PreviewWorker previews, Outbox outbox) {
        this.worker = worker;
        this.previews = previews;
        this.outbox = outbox;
    }

    /** Returning acknowledges the job. */
    @Incoming("worker")
    @Blocking(value = "render", ordered = false)
    void take(ConsumerRecord<String, byte[]> record) {
        Topic.JOBS.read(record, outbox).ifPresent(job -> {
            try (var tag = new RunTag(job.run())) {
                rightOfWay.run(() -> outbox.insist(Topic.RESULTS, worker.work(job)));
            }
        });
    }

    @Incoming("worker-previews")
    @Blocking(value = "preview", ordered = false)
    void preview(ConsumerRecord<String, byte[]> record) throws InterruptedException {
        rightOfWay.awaitClear();
        Topic.PREVIEW_JOBS.read(record, outbox).ifPresent(job -> outbox.insist(Topic.PREVIEWS, previews.work(job)));
    }
}
