package dev.platen.renderer.jsonnet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.platen.core.record.Json;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;

/** The program of a child JVM: a {@link Request} on each line in, an answer on each line out. */
public final class Child {
    /** Room for some ten thousand nested calls; go-jsonnet allows 500. */
    private static final long STACK_BYTES = 32L << 20;

    private Child() {}

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to tell.
    public static void main(String... arguments) {
        // An endless loop would never notice that its input has closed.
        ProcessHandle.current()
                .parent()
                .ifPresent(parent -> parent.onExit()
                        .whenComplete((gone, thrown) -> Runtime.getRuntime().halt(0)));
        new Thread(null, Child::serve, "jsonnet", STACK_BYTES).start();
    }

    private static void serve() {
        var engine = new Engine();
        var out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true);
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .map(line -> Json.tryRead(line.getBytes(UTF_8), Request.class).orElseThrow())
                .forEach(request -> out.println(Json.text(engine.evaluate(request))));
    }
}
