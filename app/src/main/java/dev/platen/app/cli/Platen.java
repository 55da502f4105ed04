package dev.platen.app.cli;

import dev.platen.core.record.Fault;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command line. Results go to standard output, all else to standard error. */
@Command(
        name = "platen",
        description = "Renders a configuration repo into plain manifests, and commits them for Argo CD.",
        mixinStandardHelpOptions = true,
        footerHeading = "%nExample:%n",
        footer = "  platen demo",
        usageHelpWidth = 120,
        scope = ScopeType.INHERIT,
        subcommands = {
            DemoCommand.class,
            InitCommand.class,
            ArgoAppsCommand.class,
            ServeCommand.class,
            RenderCommand.class,
            DiffCommand.class,
            ExplainCommand.class,
            StatusCommand.class,
            OrderCommand.Refresh.class,
            OrderCommand.Pause.class,
            OrderCommand.Resume.class,
            ApproveCommand.class,
            AuditCommand.Group.class,
            PluginCommand.class,
            KrmCommand.class,
            CompletionCommand.class
        })
public final class Platen {

    static final int OK = 0;
    static final int FAILED = 1;

    private final Map<String, String> variables;

    Platen(Map<String, String> variables) {
        this.variables = variables;
    }

    /** Returns 0 on success, 1 on a failed render or check, and 2 on wrong use. */
    public static int run(Map<String, String> variables, PrintWriter out, PrintWriter err, String... arguments) {
        try {
            return new CommandLine(new Platen(variables))
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExecutionStrategy(parsed -> {
                        // Not as a version provider, which picocli would ask once for each command, on every launch.
                        if (parsed.asCommandLineList().stream().noneMatch(CommandLine::isVersionHelpRequested)) {
                            return new CommandLine.RunLast().execute(parsed);
                        }
                        About.lines(variables).forEach(out::println);
                        return OK;
                    })
                    .setParameterExceptionHandler(Platen::wrongUse)
                    .setExecutionExceptionHandler((thrown, command, parsed) -> {
                        if (!(thrown instanceof Fault
                                || thrown instanceof IOException
                                || thrown instanceof UncheckedIOException)) {
                            throw thrown;
                        }
                        err.println("platen: " + (thrown instanceof Fault ? thrown.getMessage() : thrown));
                        return FAILED;
                    })
                    .execute(arguments);
        } finally {
            out.flush();
            err.flush();
        }
    }

    Map<String, String> variables() {
        return variables;
    }

    private static int wrongUse(CommandLine.ParameterException wrong, String... arguments) {
        CommandLine command = wrong.getCommandLine();
        if (arguments.length == 0) {
            command.usage(command.getErr());
        } else {
            command.getErr().println("platen: " + wrong.getMessage());
            command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        return CommandLine.ExitCode.USAGE;
    }
}
