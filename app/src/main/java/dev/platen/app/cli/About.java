package dev.platen.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.platen.app.settings.Settings;
import dev.platen.app.settings.ToolSettings;
import dev.platen.core.record.Fault;
import dev.platen.core.record.RenderOptions;
import dev.platen.renderer.tool.Toolbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Platen's version, and those of the tools that it would run. */
final class About {

    private About() {}

    static List<String> lines(Map<String, String> variables) {
        List<String> lines = new ArrayList<>();
        try (var scratch = new Scratch()) {
            lines.add("platen "
                    + Resources.toString(Resources.getResource(About.class, "/version.txt"), UTF_8)
                            .strip());
            Toolbox toolbox = scratch.setup(ToolSettings.read(Settings.of(variables)), RenderOptions.DEFAULT)
                    .toolbox();
            for (String name : List.of(Toolbox.HELM, Toolbox.HELMFILE, Toolbox.KUSTOMIZE)) {
                try {
                    lines.add(name + " " + toolbox.tool(name).version());
                } catch (Fault missing) {
                    lines.add(missing.failure().message());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return lines;
    }
}
