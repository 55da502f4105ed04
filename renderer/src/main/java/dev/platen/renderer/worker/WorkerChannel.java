package dev.platen.renderer.worker;

import dev.platen.core.topic.Outbox;
import dev.platen.core.topic.RunTag;
import dev.platen.core.topic.Topic;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.enterprise.context.ApplicationScoped;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Binds the {@link Worker} to the jobs topic. Jobs with different keys run side by side. */
@ApplicationScoped
class WorkerChannel {

    private final Worker worker;
    private final Outbox outbox;

    WorkerChannel(Worker worker, Outbox outbox) {
        this.worker = worker;
        this.outbox = outbox;
    }

    /** Returning acknowledges the job. */
    @Incoming("worker")
    @Blocking(value = "render", ordered = false)
    void take(ConsumerRecord<String, byte[]> record) {
        Topic.JOBS.read(record, outbox).ifPresent(job -> {
            try (var tag = new RunTag(job.run())) {
                outbox.insist(Topic.RESULTS, worker.work(job));
            }
        });
    }
}
