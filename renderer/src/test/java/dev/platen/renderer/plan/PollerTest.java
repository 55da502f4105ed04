package dev.platen.renderer.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.platen.core.record.Event;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Guards;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Pipeline;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Position;
import dev.platen.core.record.Remote;
import dev.platen.core.record.RenderOptions;
import dev.platen.core.record.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PollerTest {

    private Instant now = Instant.EPOCH;
    private Predicate<Run> isCurrent = run -> true;

    private Poller started(Duration interval) {
        Remote none = Remote.open("file:///none");
        var poller = new Poller(
                new Pipeline(
                        "p",
                        none,
                        "main",
                        none,
                        none,
                        Optional.empty(),
                        interval,
                        false,
                        Guards.DEFAULT,
                        Optional.empty(),
                        false,
                        Optional.empty(),
                        RenderOptions.DEFAULT),
                run -> isCurrent.test(run),
                () -> now);
        assertThat(after(poller, 0)).contains(new Event.Start());
        return poller;
    }

    private Optional<Event.Cause> after(Poller poller, int seconds) {
        now = now.plusSeconds(seconds);
        return poller.due().map(Event::cause);
    }

    private static Run run(String id, Optional<Failure> failure) {
        return run(id, failure, new Event.Retry("earlier"));
    }

    private static Run run(String id, Optional<Failure> failure, Event.Cause cause) {
        var plan = new Plan(
                "p",
                id,
                Instant.EPOCH,
                List.of(Event.now("p", "", cause)),
                Optional.empty(),
                Map.of(),
                failure,
                List.of(),
                List.of(),
                List.of());
        return Run.closing(plan, new Position(0, 0), failure, List.of());
    }

    @Test
    void speaksUpOnlyIfARepoHasMoved() {
        Poller poller = started(Duration.ofSeconds(60));
        poller.learn(run("1", Optional.of(Failure.user("broken platen.yaml"))));
        assertThat(after(poller, 60)).isEmpty();

        isCurrent = run -> false;
        assertThat(after(poller, 59)).isEmpty();
        assertThat(after(poller, 1)).contains(new Event.Poll());
    }

    @Test
    void backsOffWhileAFailureMayPassEvenWithPollingOff() {
        Poller poller = started(Duration.ZERO);
        isCurrent = run -> false;
        for (int wait : List.of(1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300)) {
            String id = Ids.next();
            poller.learn(run(id, Optional.of(Failure.passing("down"))));
            assertThat(after(poller, wait - 1)).isEmpty();
            assertThat(after(poller, 1)).contains(new Event.Retry(id));
            assertThat(after(poller, 1)).isEmpty();
        }
        poller.learn(run("fine", Optional.empty()));
        assertThat(after(poller, 1000)).isEmpty();
    }

    @Test
    void dropsARetryThatAnotherRunHasOvertaken() {
        Poller poller = started(Duration.ZERO);
        poller.learn(run("2", Optional.of(Failure.passing("down"))));

        assertThat(poller.stillMatters(Event.now("p", "", new Event.Retry("1"))))
                .isFalse();
        assertThat(poller.stillMatters(Event.now("p", "", new Event.Retry("2"))))
                .isTrue();
    }

    @Test
    void pushesDoNotPutARetryOff() {
        Poller poller = started(Duration.ZERO);
        Optional<Failure> down = Optional.of(Failure.passing("down"));
        Stream.of("1", "2", "3").forEach(id -> poller.learn(run(id, down)));
        assertThat(after(poller, 3)).isEmpty();

        poller.learn(run("4", down, new Event.Poll()));
        assertThat(after(poller, 1)).contains(new Event.Retry("4"));
    }
}
