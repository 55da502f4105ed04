package dev.platen.renderer.source;

import dev.platen.core.record.RenderOptions;
import dev.platen.renderer.tool.Toolbox;
import java.nio.file.Path;

/**
 * What a process gives one pipeline's renders.
 *
 * @param homes where each helmfile app has a folder that outlives its renders
 * @param reviewed false for a pull request, whose tools get no network, variable, key or home; no revision covers this
 */
public record Setup(Toolbox toolbox, RenderOptions options, Path homes, boolean reviewed) {

    public Setup(Toolbox toolbox, RenderOptions options, Path homes) {
        this(toolbox, options, homes, true);
    }

    public Setup unreviewed() {
        return new Setup(toolbox, options, homes, false);
    }
}
