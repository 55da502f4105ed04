package dev.platen.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import dev.platen.app.settings.Settings;
import dev.platen.app.settings.ToolSettings;
import dev.platen.core.record.Fault;
import dev.platen.core.record.RenderOptions;
import dev.platen.renderer.tool.Toolbox;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.IVersionProvider;

/** Platen's version, and those of the tools that it would run. */
final class Versions implements IVersionProvider {

    @Override
    public String[] getVersion() throws IOException {
        List<String> lines = Lists.newArrayList("platen "
                + Resources.toString(Resources.getResource(Versions.class, "/version.txt"), UTF_8)
                        .strip());
        try (var scratch = new Scratch()) {
            Toolbox toolbox = scratch.setup(ToolSettings.read(Settings.of(System.getenv())), RenderOptions.DEFAULT)
                    .toolbox();
            for (String name : List.of(Toolbox.HELM, Toolbox.HELMFILE, Toolbox.KUSTOMIZE)) {
                try {
                    lines.add(name + " " + toolbox.tool(name).version());
                } catch (Fault missing) {
                    lines.add(missing.failure().message());
                }
            }
        }
        return lines.toArray(String[]::new);
    }
}
