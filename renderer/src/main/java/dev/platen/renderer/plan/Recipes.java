package dev.platen.renderer.plan;

import com.google.common.base.Ascii;
import dev.platen.core.git.GitTree.Entry;
import dev.platen.core.manifest.Yaml;
import dev.platen.core.record.Fault;
import dev.platen.renderer.config.App;
import dev.platen.renderer.config.DirectorySettings;
import dev.platen.renderer.config.Field;
import dev.platen.renderer.config.HelmSettings;
import dev.platen.renderer.config.KustomizeSettings;
import dev.platen.renderer.config.RepoFiles;
import dev.platen.renderer.config.SourceSettings;
import dev.platen.renderer.source.Context;
import dev.platen.renderer.source.Inputs;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.source.directory.DirectorySource;
import dev.platen.renderer.source.helm.HelmSource;
import dev.platen.renderer.source.kustomize.KustomizeSource;
import dev.platen.renderer.tool.Toolbox;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Works out an app's recipe: where its source is, which tool it needs, and what that will read. */
record Recipes(Snapshot snapshot, Toolbox toolbox) {

    private static final Field NO_SETTINGS = Field.root(Yaml.read("", new byte[0]));

    private record Chosen(String kind, Record settings, Source source) {}

    Recipe of(App app) {
        SourceSettings declared = app.source().as(SourceSettings.class);
        Optional<String> foreign = declared.repoURL()
                .filter(url -> !url.isEmpty() && !snapshot.repo().goesBy(url));
        if (foreign.isPresent() || declared.chart().isPresent()) {
            throw app.source()
                    .near(foreign.isPresent() ? "repoURL" : "chart")
                    .error(
                            "this release renders only from the pipeline's own repo, %s",
                            snapshot.repo().url());
        }
        String revision = declared.targetRevision().orElse("");
        Snapshot.Pinned at = snapshot.at(revision);
        String path = declared.path()
                .orElseThrow()
                .replaceAll(
                        "\\$(\\{PLATEN_ENV}|PLATEN_ENV\\b)", app.environment().name());

        var inputs = new Inputs(at.tree(), snapshot.config().files());
        var context = new Context(app, variables(app, declared, path, at.commit()), toolbox);
        Entry folder = folder(inputs, path, app.source().near("path"));
        Chosen chosen = choose(Overrides.apply(app, folder, inputs).as(SourceSettings.class), folder, inputs);
        Source.Render render = chosen.source().prepare(inputs, context);

        SortedMap<String, String> files = new TreeMap<>();
        inputs.files()
                .forEach(file -> files.put(
                        file.path(),
                        Ascii.toLowerCase(file.kind().name()) + " " + file.id().name()));
        var settings = new Recipe.Settings(
                app.id(),
                app.namespace(),
                app.layout(),
                app.secrets(),
                chosen.kind(),
                folder.path(),
                chosen.settings());
        return new Recipe(
                app,
                new Recipe.Facts(Recipe.FORMAT, settings, context.variablesRead(), context.toolsUsed(), files),
                at.pin().isPresent() ? Map.of(revision, at.commit()) : Map.of(),
                render);
    }

    private static Entry folder(Inputs inputs, String path, Field field) {
        if (path.startsWith("/")) {
            throw field.error("%s is absolute; give the path from the repo's root", path);
        }
        return Fault.at(field.node().at() + ": " + field.path(), () -> inputs.find(RepoFiles.resolve("", path)))
                .filter(Entry::isFolder)
                .orElseThrow(() -> field.error("the folder %s does not exist", path));
    }

    /** Argo CD's order: a block that names the tool, then the files in the folder. */
    private static Chosen choose(SourceSettings settings, Entry folder, Inputs inputs) {
        boolean detect = Stream.of(settings.helm(), settings.kustomize(), settings.directory())
                .allMatch(Optional::isEmpty);
        List<String> names = inputs.children(folder).stream()
                .filter(child -> !child.isFolder())
                .map(Entry::name)
                .toList();
        if (settings.kustomize().isPresent()
                || (detect && names.stream().anyMatch(KustomizeSource.FILE_NAMES::contains))) {
            KustomizeSettings kustomize = settings.kustomize().orElseGet(() -> NO_SETTINGS.as(KustomizeSettings.class));
            return new Chosen("kustomize", kustomize, new KustomizeSource(folder, kustomize));
        }
        if (settings.helm().isPresent() || (detect && names.stream().anyMatch(name -> name.endsWith("Chart.yaml")))) {
            HelmSettings helm = settings.helm().orElseGet(() -> NO_SETTINGS.as(HelmSettings.class));
            return new Chosen("helm", helm, new HelmSource(folder, helm));
        }
        DirectorySettings directory = settings.directory().orElseGet(() -> NO_SETTINGS.as(DirectorySettings.class));
        return new Chosen("directory", directory, new DirectorySource(folder, directory));
    }

    private Map<String, String> variables(App app, SourceSettings source, String path, String commit) {
        return Map.of(
                "PLATEN_ENV", app.environment().name(),
                "ARGOCD_APP_NAME", app.name(),
                "ARGOCD_APP_NAMESPACE", app.namespace(),
                "ARGOCD_APP_PROJECT_NAME", app.project(),
                "ARGOCD_APP_REVISION", commit,
                "ARGOCD_APP_REVISION_SHORT", commit.substring(0, 7),
                "ARGOCD_APP_REVISION_SHORT_8", commit.substring(0, 8),
                "ARGOCD_APP_SOURCE_PATH", path,
                "ARGOCD_APP_SOURCE_REPO_URL",
                        source.repoURL().orElse(snapshot.repo().url()),
                "ARGOCD_APP_SOURCE_TARGET_REVISION", source.targetRevision().orElse(""));
    }
}
