package dev.platen.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.platen.core.record.Pipeline;
import dev.platen.core.record.Remote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerSettingsTest {

    private static final String FILE = """
            platen:
              api-token: ${PLATEN_TOKEN}
              pipelines:
                my-shop:
                  source: {url: "https://git.example.com/acme/config.git", branch: 1.30}
                  target: {url: "https://git.example.com/acme/rendered.git", token: write, read: {token: read}}
            """;

    @TempDir
    Path temp;

    private ServerSettings read(String text, Map<String, String> variables) throws IOException {
        Map<String, String> all = new HashMap<>(variables);
        all.put("PLATEN_TOKEN", "api\n");
        return ServerSettings.read(Settings.of(Files.writeString(temp.resolve("server.yaml"), text), all));
    }

    @Test
    void readsAFileAsPeopleSaveItWithDefaults() throws IOException {
        ServerSettings settings = read("\uFEFF" + FILE.replace("\n", "\r\n"), Map.of());
        Pipeline pipeline = settings.pipelines().get(0);

        assertThat(settings.apiToken().orElseThrow().reveal()).isEqualTo("api");
        assertThat(pipeline.branch()).isEqualTo("1.30");
        assertThat(pipeline.pollInterval()).hasSeconds(60);
        assertThat(pipeline.webhookSecret()).isEmpty();
        assertThat(Stream.of(pipeline.target(), pipeline.targetRead())
                        .map(remote -> ((Remote.Token) remote.access()).token().reveal()))
                .containsExactly("write", "read");
    }

    @Test
    void letsVariablesOverrideAndAdd() throws IOException {
        ServerSettings settings = read(
                FILE + "kafka:\n  security.protocol: SSL\n  ssl: {truststore.type: PEM}\n",
                Map.of(
                        "PLATEN_PIPELINES_MY_SHOP_SOURCE_BRANCH", "main",
                        "PLATEN_PIPELINES_MY_SHOP_POLL_INTERVAL", "off",
                        "KAFKA_SECURITY_PROTOCOL", "SASL_SSL",
                        "KAFKA_SASL_MECHANISM", "PLAIN"));

        assertThat(settings.pipelines())
                .extracting(Pipeline::branch, Pipeline::pollInterval)
                .containsExactly(tuple("main", Duration.ZERO));
        assertThat(settings.kafka())
                .isEqualTo(Map.of(
                        "security.protocol", "SASL_SSL", "sasl.mechanism", "PLAIN", "ssl.truststore.type", "PEM"));
        assertThat(settings.passedOn()).containsEntry("kafka.security.protocol", "SASL_SSL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            branch: 1.30  | brnach: main                 | 5: platen.pipelines.my-shop.source.brnach: unknown key; the keys here are branch,
            branch: 1.30  | ssh-key: marker              | 5: platen.pipelines.my-shop.source.ssh-key: expected the path of a file
            branch: 1.30  | username: u                  | 5: platen.pipelines.my-shop.source: 'username' needs a 'token'
            PLATEN_TOKEN  | UNSET                        | 2: platen.api-token: the variable UNSET is not set
            //git         | //user:marker@git            | 6: platen.pipelines.my-shop.target.url: the URL is published
            target:       | poll-interval: marker;target: | 6: platen.pipelines.my-shop.poll-interval: expected a duration
            target:       | x:                           | 4: platen.pipelines.my-shop.target.url: is required
            platen:       | platten:                     | 1: platten: unknown key
            """)
    void namesTheLineAndKeyButNeverTheValue(String from, String to, String message) {
        assertThatThrownBy(() -> read(FILE.replace(from, to.replace(";", "\n      ")), Map.of()))
                .hasMessageContaining("server.yaml:" + message)
                .hasMessageNotContaining("marker");
    }
}
