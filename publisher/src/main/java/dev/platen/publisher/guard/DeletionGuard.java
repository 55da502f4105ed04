package dev.platen.publisher.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.platen.core.git.GitTree;
import dev.platen.core.git.PublishedTree;
import dev.platen.core.manifest.Manifests;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.ResourceId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Folder;
import dev.platen.core.record.Guards;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Plan;
import dev.platen.core.record.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the changes to one environment that would have Argo CD destroy something that is hard to get back. */
public final class DeletionGuard {

    private static final Set<String> PRECIOUS = Set.of(
            "/Namespace",
            "/PersistentVolume",
            "/PersistentVolumeClaim",
            "apiextensions.k8s.io/CustomResourceDefinition");

    private static final int NAMES_SHOWN = 5;
    private static final int ID_LENGTH = 12;

    private final Plan plan;
    private final Guards limits;
    private final PublishedTree tree;
    private final Supplier<List<String>> folders;
    private final Map<String, List<ResourceId>> published = new HashMap<>();
    private final Map<String, List<ResourceId>> rendered = new HashMap<>();

    public DeletionGuard(Plan plan, Plan.Environment environment, Guards limits, PublishedTree tree) {
        this.plan = plan;
        this.limits = limits;
        this.tree = tree;
        Set<String> named = environment.tasks().stream().map(Plan.Task::folder).collect(toSet());
        this.folders = Suppliers.memoize(() -> tree.receipts().keySet().stream()
                .filter(folder -> GitTree.parent(folder).equals(environment.path()) || named.contains(folder))
                .toList());
    }

    /**
     * The holds, by folder. Holding one change can leave another's resource with nowhere to move to, so it looks again
     * until nothing more is held.
     */
    public Map<String, AppOutcome.Held> hold(List<Change> changes) {
        Map<String, AppOutcome.Held> held = new HashMap<>();
        List<Change> going = new ArrayList<>(changes);
        while (going.removeIf(change -> held.containsKey(change.folder())) || held.isEmpty()) {
            List<AppOutcome.Held> found = look(going);
            if (found.isEmpty()) {
                break;
            }
            found.forEach(hold -> held.put(hold.folder(), hold));
        }
        return held;
    }

    private List<AppOutcome.Held> look(List<Change> going) {
        Supplier<ListMultimap<String, ResourceId>> remaining = Suppliers.memoize(() -> remaining(going));
        Function<Change, List<ResourceId>> deleted = change -> before(change.folder()).stream()
                .filter(id -> after(change).stream().noneMatch(kept -> isSame(id, kept)))
                .filter(id -> isPrecious(id) || after(change).isEmpty())
                .filter(id -> remaining.get().get(id.name()).stream().noneMatch(moved -> isSame(id, moved)))
                .toList();
        List<Change> owned =
                going.stream().filter(change -> change.before().isPresent()).toList();
        List<Change> dropped = owned.stream()
                .filter(change ->
                        change.after().isEmpty() && !deleted.apply(change).isEmpty())
                .toList();
        boolean many = dropped.size() > limits.apps()
                && dropped.size() * 100L
                        > (long) limits.percent() * folders.get().size();

        List<AppOutcome.Held> holds = new ArrayList<>();
        for (Change change : owned) {
            Optional<String> reason = Stream.of(reason(change, deleted.apply(change)), rotation(change))
                    .flatMap(Optional::stream)
                    .reduce((one, other) -> one + ", and " + other);
            if (many && dropped.contains(change)) {
                // One approval for all of them, so each says what else it would delete.
                String all = "the run removes %d of %d apps"
                        .formatted(dropped.size(), folders.get().size());
                holds.add(new AppOutcome.Held(
                        change.app(),
                        change.folder(),
                        id(dropped),
                        all + reason.map(", and "::concat).orElse("")));
            } else {
                reason.ifPresent(
                        why -> holds.add(new AppOutcome.Held(change.app(), change.folder(), id(List.of(change)), why)));
            }
        }
        return holds.stream()
                .filter(hold -> !plan.approvals().contains(hold.id()))
                .toList();
    }

    private static Optional<String> reason(Change change, List<ResourceId> deleted) {
        List<String> precious = deleted.stream()
                .filter(DeletionGuard::isPrecious)
                .map(ResourceId::toString)
                .toList();
        if (!precious.isEmpty()) {
            int more = precious.size() - NAMES_SHOWN;
            return Optional.of(
                    "it deletes " + precious.stream().limit(NAMES_SHOWN).collect(joining(", "))
                            + (more > 0 ? " and " + more + " more" : ""));
        }
        return Optional.of("it deletes all of the app's resources")
                .filter(any -> !deleted.isEmpty() && change.after().isPresent());
    }

    /** A new random value in place of a published one deletes a password as surely as removing it would. */
    private Optional<String> rotation(Change change) {
        List<String> random = change.after().map(Result.Rendered::randomSecrets).orElse(List.of());
        if (random.isEmpty()) {
            return Optional.empty();
        }
        Function<Folder, Map<String, JsonNode>> values = folder -> resources(folder).stream()
                .flatMap(resource -> resource.secretValues().entrySet().stream())
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, (first, second) -> first));
        Set<String> replaced = Maps.difference(
                        values.apply(tree.read(change.folder())),
                        values.apply(change.after().orElseThrow().files().open()))
                .entriesDiffering()
                .keySet();
        return Optional.of(random.stream()
                        .filter(replaced::contains)
                        .limit(NAMES_SHOWN)
                        .collect(joining(", ")))
                .filter(names -> !names.isEmpty())
                .map("it replaces the random value of "::concat);
    }

    /** All that the environment would have, by name. */
    private ListMultimap<String, ResourceId> remaining(List<Change> going) {
        Set<String> changing = going.stream().map(Change::folder).collect(toSet());
        return Multimaps.index(
                Stream.concat(
                                going.stream().flatMap(change -> after(change).stream()),
                                folders.get().stream()
                                        .filter(folder -> !changing.contains(folder))
                                        .flatMap(folder -> before(folder).stream()))
                        .toList(),
                ResourceId::name);
    }

    private List<ResourceId> before(String folder) {
        return published.computeIfAbsent(folder, any -> identities(tree.read(folder)));
    }

    private List<ResourceId> after(Change change) {
        return rendered.computeIfAbsent(
                change.folder(),
                any -> change.after()
                        .map(result -> identities(result.files().open()))
                        .orElse(List.of()));
    }

    private static List<ResourceId> identities(Folder folder) {
        return resources(folder).stream().map(resource -> resource.id("")).toList();
    }

    private static List<Resource> resources(Folder folder) {
        List<Resource> resources = new ArrayList<>();
        folder.manifests().forEach((name, text) -> {
            try {
                resources.addAll(Manifests.read(name, text.getBytes(UTF_8)));
            } catch (Fault unreadable) {
                // Someone has edited it until it holds nothing that Argo CD applies.
            }
        });
        return resources;
    }

    /** The branch does not say where a resource with no namespace goes, so it matches any. */
    private static boolean isSame(ResourceId one, ResourceId other) {
        return one.name().equals(other.name())
                && one.kind().equals(other.kind())
                && one.group().equals(other.group())
                && (one.namespace().equals(other.namespace())
                        || one.namespace().isEmpty()
                        || other.namespace().isEmpty());
    }

    private static boolean isPrecious(ResourceId id) {
        return PRECIOUS.contains(id.group() + "/" + id.kind());
    }

    /** It starts with the pipeline, so that an approval needs nothing else to find its way. */
    private String id(List<Change> changes) {
        return plan.pipeline() + "."
                + Ids.sha256(changes.stream().map(Change::fingerprint).collect(joining()))
                        .substring(0, ID_LENGTH);
    }
}
