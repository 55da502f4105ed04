package dev.platen.renderer.source.helmfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Striped;
import dev.platen.core.manifest.Manifests;
import dev.platen.core.manifest.Resource;
import dev.platen.core.record.Failure;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Secret;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.tool.Launch;
import dev.platen.renderer.tool.Tool;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs a helmfile for Platen itself: in the sandbox, with the pinned tools, and in the app's own home. */
final class HelmfileRun {

    private static final Striped<java.util.concurrent.locks.Lock> HOMES = Striped.lazyWeakLock(1024);

    /** Helmfile gives every failure the same status, so only the words can tell a server's trouble from the user's. */
    private static final Pattern NETWORK_TROUBLE = Pattern.compile(
            "dial tcp|no such host|connection re(fused|set)|i/o timeout|TLS handshake|cannot be reached|failed to (fetch|download|perform)"
                    + "|could not download|not found in \\S+ index|no chart version found|unable to locate any tags|could not locate a version|Could not resolve host");

    private static final int SHORTEST_MASKED = 4;

    record Tools(Tool helmfile, Tool helm, Tool kustomize) {}

    private final Tools tools;
    private final Context.Unrecorded place;
    private final boolean network;
    private final Workspace workspace;
    private final Collection<Secret> secrets;
    private final Path home;

    HelmfileRun(Tools tools, Context context, Workspace workspace, Collection<Secret> secrets) {
        this.tools = tools;
        this.place = context.unrecorded();
        this.network = context.origin() == Context.Origin.Kind.OWN_BRANCH;
        this.workspace = workspace;
        this.secrets = secrets;
        // Code that has not passed review must leave nothing behind for code that has.
        this.home = network ? place.home().resolve("home") : workspace.root().resolve("home");
    }

    List<Resource> render(Variables variables, Path directory, Lock lock) throws IOException {
        if (!place.setup().toolbox().isSandboxed() && !place.setup().options().trustSource()) {
            throw Fault.user(
                    "a helmfile can run any program, and no sandbox can start here; install bubblewrap, or have the operator set 'trust-source: true' on the pipeline");
        }
        var exclusive = HOMES.get(home);
        exclusive.lock();
        try {
            prepareHome();
            var log = new HelmLog(workspace, tools.helm());
            pinTools(variables, log.program());
            var helmfile = new Helmfile(variables, directory, (command, all) -> run(command, directory, all));
            helmfile.init(place.commit());
            String manifests = helmfile.generate();
            log.watchCharts(helmfile, lock);
            return Manifests.read("helmfile's output", manifests.getBytes(UTF_8));
        } catch (Helmfile.Failed failed) {
            String message = "helmfile: " + summary(Strings.nullToEmpty(failed.getMessage()));
            throw new Fault(
                    network && NETWORK_TROUBLE.matcher(message).find()
                            ? Failure.passing(message)
                            : Failure.user(message));
        } finally {
            exclusive.unlock();
        }
    }

    /** Helmfile keeps charts in the home by version, so a refresh has to start from an empty one. */
    private void prepareHome() throws IOException {
        Path stamp = Files.createDirectories(home).resolveSibling("epoch");
        String epoch =
                place.epoch() + " " + place.setup().options().cacheEpoch().orElse("") + " "
                        + tools.helm().version();
        if (!Files.exists(stamp) || !Files.readString(stamp).equals(epoch)) {
            MoreFiles.deleteDirectoryContents(home, RecursiveDeleteOption.ALLOW_INSECURE);
            Files.writeString(stamp, epoch);
        }
    }

    /** The receipt names the tools, so an app cannot choose others. */
    private void pinTools(Variables variables, Path helm) throws IOException {
        Path bin = helm.resolveSibling("");
        Files.createSymbolicLink(bin.resolve("kustomize"), tools.kustomize().program());
        Files.createSymbolicLink(bin.resolve("helmfile"), tools.helmfile().program());
        for (String name : Iterables.concat(Variables.HELM_FOLDERS, List.of("HELM_BINARY", "HELMFILE_BINARY"))) {
            variables
                    .text(name)
                    .ifPresent(any -> workspace.warn(name + " is ignored: Platen chooses the tools and their folders"));
            variables.unset(name);
        }
        variables.force("HELM_BINARY", helm.toString());
        variables.force("HELMFILE_BINARY", tools.helmfile().program().toString());
        variables.force(Variables.HELM_HOME, home.toString());
        variables.force("PATH", bin + ":" + variables.raw("PATH").orElse(""));
        variables.force("HELMFILE_UPGRADE_NOTICE_DISABLED", "1");
        Optional<Path> ca = place.setup().options().caFile();
        if (ca.isPresent()) {
            Path copy = workspace.file("ca.pem", Files.readAllBytes(ca.get()));
            variables.force("SSL_CERT_DIR", copy.getParent() + ":/etc/ssl/certs");
        }
    }

    private Launch.Exit run(List<String> command, Path directory, Map<String, String> variables) throws IOException {
        List<Path> programs = Stream.of(tools.helmfile(), tools.helm(), tools.kustomize())
                .map(Tool::program)
                .toList();
        List<String> viaPath = Lists.asList("/usr/bin/env", command.toArray(String[]::new));
        return workspace.run(new Launch("helmfile", viaPath, directory, variables, programs, List.of(home), network));
    }

    /** Without helmfile's account of its progress and of Helm's arguments, and without the operator's values. */
    private String summary(String message) {
        for (Secret secret : secrets) {
            message = secret.reveal().length() < SHORTEST_MASKED
                    ? message
                    : message.replace(secret.reveal(), secret.toString());
        }
        return message.replaceAll("(?ms)^(PATH|ARGS|ERROR|EXIT STATUS|COMBINED OUTPUT):?\\n.*?(\\n\\n|\\z)", "")
                .replaceAll(
                        "(?m)^(Adding repo|Templating release|Building dependency|\"[^\"]*\" has been added).*\\n", "")
                .replaceAll("\\n{2,}", "\n")
                .strip();
    }
}
