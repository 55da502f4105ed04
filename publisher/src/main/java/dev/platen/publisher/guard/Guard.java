package dev.platen.publisher.guard;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.platen.core.manifest.ResourceId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.Guards;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Json;
import dev.platen.core.record.Prose;
import dev.platen.core.record.Receipt;
import dev.platen.publisher.guard.Contents.Placed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the changes to one environment that would have Argo CD destroy something that is hard to get back. */
public final class Guard {

    private static final Set<String> PRECIOUS = Set.of(
            "/Namespace",
            "/PersistentVolume",
            "/PersistentVolumeClaim",
            "apiextensions.k8s.io/CustomResourceDefinition");

    private static final int NAMES_SHOWN = 5;
    private static final int ID_LENGTH = 12;

    private final String pipeline;
    private final List<String> approvals;
    private final Guards limits;
    private final Standing standing;
    private final Map<String, Contents> published = new HashMap<>();
    private final Map<String, Contents> rendered = new HashMap<>();

    public Guard(String pipeline, List<String> approvals, Guards limits, Standing standing) {
        this.pipeline = pipeline;
        this.approvals = approvals;
        this.limits = limits;
        this.standing = standing;
    }

    /**
     * The holds, by folder. Holding one change can leave another's resource with nowhere to move to, so it looks again
     * until nothing more is held.
     */
    public Map<String, AppOutcome.Held> hold(List<Change> changes) {
        Map<String, AppOutcome.Held> held = new HashMap<>();
        List<Change> going = new ArrayList<>(changes);
        do {
            look(going).forEach(hold -> held.put(hold.folder(), hold));
        } while (going.removeIf(change -> held.containsKey(change.folder())));
        return held;
    }

    private List<AppOutcome.Held> look(List<Change> going) {
        Supplier<Predicate<Placed>> survives = Suppliers.memoize(() -> survivors(going));
        Map<String, List<ResourceId>> deleted =
                going.stream().collect(toMap(Change::folder, change -> deleted(change, survives)));
        List<Change> removals =
                going.stream().filter(change -> change.after().isEmpty()).toList();
        List<Change> dropped = removals.stream()
                .filter(change ->
                        !deleted.getOrDefault(change.folder(), List.of()).isEmpty())
                .toList();
        boolean many =
                dropped.size() > limits.apps() && dropped.size() * 100L > (long) limits.percent() * standing.size();
        Supplier<String> sharedId = Suppliers.memoize(() -> id(dropped));

        List<AppOutcome.Held> holds = new ArrayList<>();
        for (Change change : going) {
            boolean oneOfMany = many && dropped.contains(change);
            Optional<String> crowd = Optional.of(change)
                    .filter(any -> oneOfMany)
                    .map(any -> "the run removes %d of %d apps".formatted(dropped.size(), standing.size()));
            Stream.of(
                            crowd,
                            deletion(change, deleted.getOrDefault(change.folder(), List.of())),
                            rotation(change, removals))
                    .flatMap(Optional::stream)
                    .reduce((one, other) -> one + ", and " + other)
                    .ifPresent(why -> holds.add(new AppOutcome.Held(
                            change.app(), change.folder(), oneOfMany ? sharedId.get() : id(List.of(change)), why)));
        }
        return holds.stream().filter(hold -> !approvals.contains(hold.id())).toList();
    }

    /** The precious resources that would be gone, or all that would if the folder keeps none. */
    private List<ResourceId> deleted(Change change, Supplier<Predicate<Placed>> survives) {
        if (change.before().isEmpty()) {
            return List.of();
        }
        List<Placed> kept = after(change).resources();
        return before(change.folder()).resources().stream()
                .filter(resource -> isPrecious(resource.id()) || kept.isEmpty())
                .filter(resource ->
                        kept.stream().noneMatch(same -> same.id().equals(resource.id()) || same.mayBe(resource)))
                .filter(resource -> !survives.get().test(resource))
                .map(Placed::id)
                .toList();
    }

    /** Where a namespace is unknown, a namesake proves nothing, unless its app gains it in this very run. */
    private Predicate<Placed> survivors(List<Change> going) {
        Set<String> changing = going.stream().map(Change::folder).collect(toSet());
        List<Placed> remaining = Stream.concat(
                        going.stream().map(this::after),
                        standing.folders().stream()
                                .filter(folder -> !changing.contains(folder))
                                .map(this::before))
                .flatMap(contents -> contents.resources().stream())
                .toList();
        List<Placed> gained = going.stream()
                .flatMap(change -> after(change).resources().stream()
                        .filter(resource ->
                                before(change.folder()).resources().stream().noneMatch(resource::mayBe)))
                .toList();
        return resource ->
                remaining.stream().anyMatch(resource::is) || gained.stream().anyMatch(resource::mayBe);
    }

    private static Optional<String> deletion(Change change, List<ResourceId> deleted) {
        return list(
                        "it deletes ",
                        deleted.stream()
                                .filter(Guard::isPrecious)
                                .map(ResourceId::toString)
                                .toList())
                .or(() -> Optional.of("it deletes all of the app's resources")
                        .filter(any -> !deleted.isEmpty() && change.after().isPresent()));
    }

    /** The published value may be in a folder that the run removes, as when the app is renamed. */
    private Optional<String> rotation(Change change, List<Change> removals) {
        if (change.after().isEmpty() || (change.before().isEmpty() && removals.isEmpty())) {
            return Optional.empty();
        }
        Contents now = after(change);
        Optional<String> destination = now.receipt().flatMap(Receipt::destination);
        List<String> replaced = Stream.concat(
                        Stream.of(change),
                        removals.stream()
                                .filter(removal -> removal.before()
                                        .flatMap(Receipt::destination)
                                        .equals(destination)))
                .map(earlier -> before(earlier.folder()))
                .flatMap(old ->
                        Maps.difference(old.secretValues(), now.secretValues()).entriesDiffering().keySet().stream()
                                .filter(value -> old.isRandom(value) || now.isRandom(value)))
                .sorted()
                .toList();
        return list("it replaces the random value of ", replaced);
    }

    private static Optional<String> list(String start, List<String> names) {
        return Optional.of(names).filter(all -> !all.isEmpty()).map(all -> start + Prose.some(all, NAMES_SHOWN));
    }

    private Contents before(String folder) {
        return published.computeIfAbsent(folder, any -> Contents.of(standing.read(folder), standing.receipt(folder)));
    }

    private Contents after(Change change) {
        return rendered.computeIfAbsent(
                change.folder(),
                any -> change.after()
                        .map(result -> Contents.of(result.files().open(), Optional.of(result.receipt())))
                        .orElse(Contents.NOTHING));
    }

    private static boolean isPrecious(ResourceId id) {
        return PRECIOUS.contains(id.group() + "/" + id.kind());
    }

    /**
     * The same only for the same output in place of the same published files, receipt included. It starts with the
     * pipeline, so that an approval needs nothing else to find its way.
     */
    private String id(List<Change> changes) {
        List<List<Object>> facts = changes.stream()
                .map(change -> List.of(
                        change.folder(),
                        standing.read(change.folder()),
                        change.after().map(result -> result.receipt().output())))
                .toList();
        return pipeline + "." + Ids.sha256(Json.bytes(facts)).substring(0, ID_LENGTH);
    }
}
