package dev.platen.app.cli;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.platen.core.record.AppId;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Prose;
import dev.platen.renderer.config.App;
import dev.platen.renderer.plan.Reasons;
import dev.platen.renderer.plan.Recipe;
import dev.platen.renderer.plan.Snapshot;
import dev.platen.renderer.source.ReleaseValues;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.revwalk.RevCommit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "explain",
        description = "Shows an app's inputs and revision in the work tree, and which input changed.",
        footer = "  platen explain --env prod --app shop --base origin/main")
final class ExplainCommand extends LocalCommand {

    @Option(names = "--env", paramLabel = "E", required = true, description = "The environment.")
    String environment;

    @Option(names = "--app", paramLabel = "A", required = true, description = "The app.")
    String name;

    @Option(names = "--base", paramLabel = "COMMIT", description = "Also list what changed since this commit.")
    Optional<String> base;

    @Option(names = "--values", description = "Instead, show which layer sets each value of an App or a HelmRelease.")
    boolean values;

    @Override
    void run(Clone clone) throws IOException {
        Optional<RevCommit> since = base.isEmpty()
                ? Optional.empty()
                : Optional.of(clone.resolve(base.get()).orElseThrow(() -> wrongUse("no commit '%s'", base.get())));
        Snapshot snapshot = clone.workTree();
        List<App> apps = select(snapshot.config(), Optional.of(environment), Optional.of(name));
        if (values) {
            forEach(
                            apps,
                            app -> Optional.of(clone.values(snapshot.recipe(app)))
                                    .filter(found -> !found.isEmpty())
                                    .orElseThrow(() -> Fault.user(
                                            "it has no Giant Swarm App and no HelmRelease of a flux source")))
                    .values()
                    .forEach(releases -> releases.forEach(this::describe));
            return;
        }
        for (Recipe recipe : forEach(apps, snapshot::recipe).values()) {
            describe(recipe);
            since.ifPresent(commit -> compare(
                    Fault.at(
                            "at " + base.get(),
                            () -> recipeAt(clone.at(commit), recipe.app().id())),
                    recipe));
        }
    }

    private void describe(Recipe recipe) {
        Recipe.Facts facts = recipe.facts();
        App app = recipe.app();
        row("App", app.id() + ", published to " + app.environment().branch() + ":" + app.folder());
        row("Revision", recipe.revision());
        facts.sources()
                .forEach(source ->
                        row("Source", source.kind() + " " + (source.where().isEmpty() ? "." : source.where())));
        facts.transforms().forEach(transform -> row("Transform", transform.kind()));
        recipe.pins().forEach((reference, pinned) -> row("Pinned", reference + " at " + pinned));
        facts.tools().forEach((tool, version) -> row("Tool", tool + " " + version));
        facts.variables().forEach((variable, value) -> row("Variable", variable + "=" + value));
        out().println("Inputs");
        facts.files()
                .forEach((path, id) ->
                        out().println("  " + Ids.abbreviate(id.substring(id.indexOf(' ') + 1)) + " " + path));
    }

    private void describe(ReleaseValues release) {
        List<String> settings =
                Lists.transform(release.values(), value -> Prose.line(value.path() + ": " + value.shown(), 100));
        int width = settings.stream().mapToInt(String::length).max().orElse(0);
        out().println(release.release() + (settings.isEmpty() ? ": only the chart's defaults" : ""));
        for (int i = 0; i < settings.size(); i++) {
            out().println(("  " + Strings.padEnd(settings.get(i), width + 2, ' ')
                            + release.values().get(i).layer())
                    .stripTrailing());
        }
    }

    private static Optional<Recipe> recipeAt(Snapshot snapshot, AppId id) {
        return snapshot.config().app(id).map(snapshot::recipe);
    }

    private void compare(Optional<Recipe> before, Recipe now) {
        List<String> reasons =
                before.map(old -> Reasons.between(old.facts(), now.facts())).orElse(List.of("the app is new"));
        out().println("Since " + base.orElseThrow());
        (reasons.isEmpty() ? List.of("nothing: the revision is the same") : reasons)
                .forEach(reason -> out().println("  " + reason));
    }

    private void row(String label, String text) {
        out().printf("%-9s %s%n", label, text);
    }
}
