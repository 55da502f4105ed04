package dev.platen.renderer.source;

import dev.platen.core.record.RenderOptions;
import dev.platen.renderer.tool.Toolbox;
import java.nio.file.Path;

/**
 * What a process gives one pipeline's renders.
 *
 * @param homes where each helmfile app has a folder that outlives its renders
 */
public record Setup(Toolbox toolbox, RenderOptions options, Path homes) {}
