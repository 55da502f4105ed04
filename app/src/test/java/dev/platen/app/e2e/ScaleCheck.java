package dev.platen.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.platen.app.broker.EmbeddedBroker;
import dev.platen.app.server.DataFolder;
import dev.platen.core.record.AppId;
import dev.platen.core.record.AppMetadata;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Event;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Position;
import dev.platen.core.record.Run;
import dev.platen.core.record.SourceCommit;
import dev.platen.core.testing.Shell;
import dev.platen.core.topic.Cluster;
import dev.platen.core.topic.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A made-up ledger of 100,000 runs over 10,000 apps, in a real broker. It checks the answers, and prints the times. */
class ScaleCheck {
    private static final int RUNS = 100_000;
    private static final int APPS = 10_000;
    private static final int TRIES = 21;

    @Test
    void replaysInASmallHeapAndServesPages(@TempDir Path temp) throws IOException {
        var site = new Site(temp);
        site.settings.put("platen.topics.prefix", "platen.");
        try (var broker = new EmbeddedBroker(DataFolder.kafka(temp.resolve("broker")), Map.of())) {
            fill(broker.address());
            try (ServerProcess console = site.start("console", "--roles", "console", "--kafka", broker.address())) {
                Stopwatch start = Stopwatch.createStarted();
                console.ready();
                System.out.println("console, from launch to ready: " + start);
                time(console, "/pipelines/shop", "10000");
                time(console, "/pipelines/shop?search=app-499", "app-4999");
                time(console, "/pipelines/shop/runs", "Change " + (RUNS - 1));
                time(console, "/pipelines/shop/apps/prod/app-7", "Change 90015");
                time(console, "/api/v1/apps?limit=1000", "\"next\"");
            }
            log(temp, "--kafka " + broker.address());
        }
        log(temp, "--data-dir broker");
    }

    private static void log(Path temp, String where) {
        Stopwatch watch = Stopwatch.createStarted();
        Shell.Exit lines = Shell.attempt(
                temp,
                Map.of("JAVA_OPTS", "-Xmx256m"),
                "bash",
                "-o",
                "pipefail",
                "-c",
                "'%s' audit log --config console.yaml %s | wc -l".formatted(Shell.HOME.resolve("bin/platen"), where));
        System.out.println("audit log " + where + ", in 256 MB: " + watch);
        assertThat(lines.status()).as(lines.err()).isZero();
        assertThat(lines.out().strip()).isEqualTo(String.valueOf(1 + APPS + RUNS - 1));
    }

    private static void time(ServerProcess console, String path, String expected) {
        List<Duration> times = new ArrayList<>();
        for (int i = 0; i < TRIES; i++) {
            Stopwatch watch = Stopwatch.createStarted();
            String body = console.get(path, "Authorization", "Bearer " + ServerProcess.TOKEN)
                    .body();
            times.add(watch.elapsed());
            assertThat(body).contains(expected);
        }
        Collections.sort(times);
        System.out.println(path + ", median: " + times.get(TRIES / 2).toMillis() + " ms");
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A lost record shows in the count.
    private static void fill(String address) {
        new Cluster(Map.of("bootstrap.servers", address), new Cluster.Topics("platen.", 6, Optional.empty()))
                .createTopics();
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                address,
                "batch.size",
                1 << 19,
                "linger.ms",
                50,
                "max.request.size",
                Topic.MAX_RECORD_BYTES);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer())) {
            IntStream.range(0, RUNS)
                    .forEach(i ->
                            producer.send(new ProducerRecord<>("platen.ledger", "shop", Topic.LEDGER.encode(run(i)))));
        }
    }

    /** The first publishes every app, and each later one a single app. */
    private static Run run(int number) {
        Instant at = Instant.parse("2026-01-01T00:00:00Z").plusSeconds(60L * number);
        String id = Ids.sha256("" + number);
        String commit = id.substring(0, 40);
        List<BranchOutcome> branches = new ArrayList<>();
        for (String environment : List.of("staging", "prod")) {
            List<AppOutcome> outcomes = (number == 0 ? IntStream.range(0, APPS) : IntStream.of(number % APPS))
                    .filter(app -> (app % 2 == 1) == environment.equals("prod"))
                    .mapToObj(app -> "app-" + app / 2)
                    .<AppOutcome>map(app -> new AppOutcome.Published(
                            new AppId(environment, app), app, id, id, new Position(0, number), List.of()))
                    .toList();
            var made = new BranchOutcome.Commit(commit, "x".repeat(500), Map.of(AppMetadata.FILE, "x".repeat(250)));
            branches.add(new BranchOutcome.Landed(
                    environment,
                    Optional.of(commit),
                    Optional.of(made).filter(any -> !outcomes.isEmpty()),
                    Optional.of("x".repeat(130)),
                    Optional.empty(),
                    List.of(new BranchOutcome.Environment(
                            environment, "", APPS / 2 - outcomes.size(), false, outcomes))));
        }
        return new Run(
                "shop",
                "%021x".formatted(number),
                at,
                at,
                new Position(0, number),
                List.of(new Event(id, "shop", at, "sender", new Event.Push("github", Optional.of(id)))),
                Optional.of(new SourceCommit(
                        "url", commit, "Author", "author@example.com", at, "Change " + number, Optional.empty())),
                Map.of("refs/heads/main", commit),
                Optional.empty(),
                branches,
                List.of());
    }
}
