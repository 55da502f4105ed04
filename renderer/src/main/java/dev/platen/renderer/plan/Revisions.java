package dev.platen.renderer.plan;

import dev.platen.core.git.TreeMemo;
import dev.platen.core.record.AppId;
import dev.platen.renderer.config.App;
import dev.platen.renderer.config.Config;
import dev.platen.renderer.source.Context;
import java.util.Optional;

/** Each app's revision, worked out again only if its settings, or something that it looked at, differ. For one thread. */
@SuppressWarnings("ReferenceEquality") // An unchanged file gives the very same objects, and is the usual case.
final class Revisions {

    /** {@code revision} is absent if it depends on more than the tree: on the commit's id, or on a ref. */
    private record Known(Optional<String> epoch, Optional<String> revision) {}

    private final TreeMemo<AppId, Known> memo = new TreeMemo<>();
    private Optional<Config> config = Optional.empty();

    /** Throws a {@link Fault} as {@link Snapshot#recipe} does. */
    String of(Snapshot snapshot, App app, Optional<String> epoch) {
        follow(snapshot.config());
        Known known = memo.get(snapshot.tree(), app.id())
                .filter(last -> last.epoch().equals(epoch))
                .orElseGet(() -> memo.put(
                        snapshot.tree(),
                        app.id(),
                        tree -> new Known(
                                epoch,
                                Optional.of(snapshot.recipe(app, epoch, tree))
                                        .filter(Revisions::dependsOnTheTreeAlone)
                                        .map(Recipe::revision))));
        return known.revision().orElseGet(() -> snapshot.recipe(app, epoch).revision());
    }

    /** Which files hold the configuration matters to every app, since no source sees those. */
    private void follow(Config now) {
        config.filter(before -> before != now)
                .ifPresent(before -> memo.retain(id -> before.files().equals(now.files())
                        && before.app(id)
                                .map(App::declaration)
                                .equals(now.app(id).map(App::declaration))));
        config = Optional.of(now);
    }

    private static boolean dependsOnTheTreeAlone(Recipe recipe) {
        return recipe.pins().isEmpty()
                && recipe.facts().variables().entrySet().stream()
                        .noneMatch(variable -> variable.getKey().contains(Context.REVISION)
                                && !variable.getValue().isEmpty());
    }
}
