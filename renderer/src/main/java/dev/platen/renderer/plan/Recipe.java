package dev.platen.renderer.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.platen.core.record.AppId;
import dev.platen.core.record.Folder;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Json;
import dev.platen.core.record.Receipt;
import dev.platen.renderer.config.App;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.transform.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/**
 * How to render one app, and everything that the render can see.
 *
 * @param pins the commit of each {@code targetRevision} in this repo
 * @param renders one for each source that gives resources
 */
public record Recipe(App app, Facts facts, Map<String, String> pins, List<Source.Render> renders, List<Stage> stages) {

    /** Raise it with any change to Platen that gives other bytes for the same inputs. */
    static final int FORMAT = 1;

    /**
     * What a revision is made of. What lies outside the repo is here by its reference alone; the receipt pins it.
     *
     * <p>A part that an app does not use must leave no trace in the JSON, or adding one would change every revision.
     *
     * @param files the kind and Git id of each input, by path
     */
    public record Facts(
            int format,
            Settings settings,
            List<SourceFacts> sources,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<SourceFacts> transforms,
            SortedMap<String, String> variables,
            SortedMap<String, String> tools,
            SortedMap<String, String> files) {}

    public record Settings(
            AppId app,
            String namespace,
            App.Layout layout,
            Optional<App.Format> format,
            App.Secrets secrets,
            App.Unstable unstable,
            List<String> inputs,
            Optional<String> epoch,
            Optional<String> cacheEpoch) {}

    /** A source after its override files, or a transform. {@code where} is a source's folder, or its reference. */
    public record SourceFacts(String kind, String where, Record settings) {}

    public String revision() {
        return Ids.sha256(Json.bytes(facts));
    }

    public Receipt receipt(
            String pipeline, String commit, Map<String, String> remotes, List<String> randomSecrets, Folder output) {
        return new Receipt(
                Receipt.VERSION,
                pipeline,
                app.id(),
                app.folder(),
                revision(),
                facts.settings().epoch(),
                commit,
                facts.tools(),
                pins,
                remotes,
                Optional.of(app.namespace()).filter(name -> !name.isEmpty()).map(Ids::sha256),
                randomSecrets,
                output.digest());
    }
}
