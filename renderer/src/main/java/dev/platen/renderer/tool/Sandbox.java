package dev.platen.renderer.tool;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Runs a tool with no network, and no files but the system's programs and its own folder, where that can be done. */
record Sandbox(Optional<Path> bubblewrap) {

    static final Sandbox NONE = new Sandbox(Optional.empty());

    private static final List<String> SYSTEM =
            List.of("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share", "/bin", "/lib", "/lib64");

    /** A restricted container may have the program, yet forbid the namespaces that it needs. */
    static Sandbox tryBubblewrap(Path program) {
        var sandbox = new Sandbox(Optional.of(program));
        try {
            Process trial = new ProcessBuilder(
                            sandbox.wrap(List.of("/bin/sh", "-c", ":"), List.of(), List.of(), Path.of("/")))
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return trial.onExit().join().exitValue() == 0 ? sandbox : NONE;
        } catch (IOException e) {
            return NONE;
        }
    }

    boolean isolates() {
        return bubblewrap.isPresent();
    }

    /** Every path keeps its name inside. */
    List<String> wrap(List<String> command, List<Path> readable, List<Path> writable, Path directory) {
        if (bubblewrap.isEmpty()) {
            return command;
        }
        List<String> words =
                new ArrayList<>(List.of(bubblewrap.get().toString(), "--unshare-all", "--die-with-parent"));
        Collections.addAll(words, "--new-session", "--cap-drop", "ALL", "--dev", "/dev", "--proc", "/proc");
        SYSTEM.forEach(path -> Collections.addAll(words, "--ro-bind-try", path, path));
        readable.forEach(path -> Collections.addAll(words, "--ro-bind", path.toString(), path.toString()));
        writable.forEach(path -> Collections.addAll(words, "--bind", path.toString(), path.toString()));
        Collections.addAll(words, "--chdir", directory.toString(), "--");
        words.addAll(command);
        return words;
    }
}
