package dev.platen.renderer.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.platen.core.record.Fault;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OutagesTest {

    @Test
    void waitsForNoServerThatHasFailedUntilItAnswersAgain() {
        var outages = new Outages();
        var requests = new AtomicInteger();
        var answer = new CompletableFuture<String>();
        Outages.Request<String> hanging = () -> {
            requests.incrementAndGet();
            return answer.join();
        };
        assertThatThrownBy(() -> outages.call("down", () -> {
                    throw new IOException("Read timed out");
                }))
                .hasMessage("down is unreachable: Read timed out");

        for (int caller = 0; caller < 50; caller++) {
            assertThatThrownBy(() -> outages.call("down", hanging)).hasMessage("down is unreachable: Read timed out");
        }
        await().untilAtomic(requests, count -> assertThat(count).isOne());
        assertThat(outages.<String>call("other", () -> "fine")).isEqualTo("fine");

        answer.complete("back");
        await().ignoreException(Fault.class)
                .until(() -> outages.call("down", hanging).equals("back"));
    }
}
