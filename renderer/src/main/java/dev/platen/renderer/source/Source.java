package dev.platen.renderer.source;

import dev.platen.core.manifest.Resource;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.tool.Workspace;
import java.io.IOException;
import java.util.List;

/** One kind of source, with its settings. */
public interface Source {

    /**
     * Names the inputs, by reaching for them through {@code inputs} and {@code context}, and returns what renders them.
     * It runs no tool and uses no network: the planner calls it for every app of every run.
     */
    Render prepare(Inputs inputs, Context context);

    /** Produces the resources. It can see only what was named, and what {@code lock} records. */
    interface Render {
        List<Resource> run(Workspace workspace, Lock lock) throws IOException;
    }
}
