package dev.platen.renderer.plan;

import dev.platen.core.record.AppId;
import dev.platen.core.record.Folder;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Json;
import dev.platen.core.record.Receipt;
import dev.platen.renderer.config.App;
import dev.platen.renderer.source.Source;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** How to render one app, and everything that the render can see. */
public record Recipe(App app, Facts facts, Map<String, String> pins, Source.Render render) {

    /** Raise it with any change to Platen that gives other bytes for the same inputs. */
    static final int FORMAT = 1;

    /**
     * What a revision is made of.
     *
     * @param files the kind and Git id of each input, by path
     */
    public record Facts(
            int format,
            Settings settings,
            SortedMap<String, String> variables,
            SortedMap<String, String> tools,
            SortedMap<String, String> files) {}

    /** The app's entry, after its override files. {@code kind} is the source that it turned out to be. */
    public record Settings(
            AppId app,
            String namespace,
            App.Layout layout,
            App.Secrets secrets,
            String kind,
            String path,
            Record source) {}

    public String revision() {
        return Ids.sha256(Json.bytes(facts));
    }

    public Receipt receipt(String pipeline, String commit, Folder output) {
        return new Receipt(
                Receipt.VERSION,
                pipeline,
                app.id(),
                app.folder(),
                revision(),
                Optional.empty(),
                commit,
                facts.tools(),
                pins,
                output.digest());
    }
}
