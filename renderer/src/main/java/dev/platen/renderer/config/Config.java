package dev.platen.renderer.config;

import dev.platen.core.record.AppId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A source repo's {@code platen.yaml} and the files it includes, checked as a whole. */
public record Config(List<Environment> environments, List<App> apps, Set<String> files, List<String> warnings) {

    public static final String FILE = "platen.yaml";

    public Optional<App> app(AppId id) {
        return apps.stream().filter(app -> app.id().equals(id)).findFirst();
    }
}
