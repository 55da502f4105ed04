package dev.platen.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.platen.ingest.operator.Operator;
import java.net.URLEncoder;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "refresh", description = "Resolves remote inputs again, and renders past every cache.")
final class RefreshCommand extends Subcommand {

    @Parameters(paramLabel = "PIPELINE", description = "The pipeline.")
    String pipeline;

    @Option(names = "--env", paramLabel = "E", description = "Only this environment.")
    Optional<String> environment;

    @Option(names = "--app", paramLabel = "A", description = "Only this app.")
    Optional<String> app;

    @Option(names = "--reason", paramLabel = "TEXT", description = "For the record.")
    Optional<String> reason;

    @Override
    public Integer call() {
        var request =
                new Operator.Refresh(environment, app, reason, Optional.ofNullable(System.getProperty("user.name")));
        out().print(orWrongUse(() -> ApiClient.from(variables()))
                .post("api/v1/pipelines/" + URLEncoder.encode(pipeline, UTF_8) + "/refresh", request));
        return Platen.OK;
    }
}
