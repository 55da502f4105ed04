package dev.platen.renderer.plan;

import static java.util.stream.Collectors.toMap;

import dev.platen.core.git.EnvironmentRepo;
import dev.platen.core.git.GitTree;
import dev.platen.core.git.Mirror;
import dev.platen.core.record.AppId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.BranchOutcome;
import dev.platen.core.record.Event;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Pipeline;
import dev.platen.core.record.Receipt;
import dev.platen.core.record.Run;
import dev.platen.renderer.remote.Outside;
import dev.platen.renderer.remote.Reference;
import dev.platen.renderer.remote.Resolver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Outside any run, resolves each app's remote inputs again, and says which have moved. For one thread. */
public final class Watcher {

    private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);

    private final Pipeline pipeline;
    private final Mirror target;
    private final Outside outside;

    /** The last run that got as far as each branch. */
    private final ConcurrentMap<String, BranchOutcome.Landed> branches = new ConcurrentHashMap<>();

    /** So that an app that cannot publish a move is not sent it again and again. */
    private final Map<AppId, Map<String, String>> announced = new HashMap<>();

    public Watcher(Pipeline pipeline, Mirror target, Outside outside) {
        this.pipeline = pipeline;
        this.target = target;
        this.outside = outside;
    }

    /** Any thread may call this. */
    public void learn(Run run) {
        if (run.failure().isEmpty()) {
            branches.keySet()
                    .retainAll(run.branches().stream().map(BranchOutcome::name).toList());
        }
        run.branches().stream()
                .filter(BranchOutcome.Landed.class::isInstance)
                .forEach(branch -> branches.put(branch.name(), (BranchOutcome.Landed) branch));
    }

    public Optional<Event> look() {
        Resolver resolver = outside.look();
        Map<AppId, Map<String, String>> recorded = recorded();
        Map<String, Optional<String>> now = recorded.values().stream()
                .flatMap(pins -> pins.keySet().stream())
                .distinct()
                .collect(toMap(key -> key, key -> resolve(resolver, key)));
        SortedMap<AppId, Map<String, String>> moved = new TreeMap<>();
        recorded.forEach((app, pins) -> pins.forEach((key, pin) -> now.getOrDefault(key, Optional.empty())
                .filter(current -> !current.equals(pin))
                .ifPresent(current ->
                        moved.computeIfAbsent(app, any -> new TreeMap<>()).put(key, current))));
        List<Event.Move> news = new ArrayList<>();
        moved.forEach((app, pins) -> {
            if (!pins.equals(announced.get(app))) {
                Map<String, String> all = new TreeMap<>(recorded.getOrDefault(app, Map.of()));
                all.putAll(pins);
                news.add(new Event.Move(app, all));
            }
        });
        announced.clear();
        announced.putAll(moved);
        return Optional.of(news)
                .filter(apps -> !apps.isEmpty())
                .map(apps -> Event.now(pipeline.name(), Event.PLATEN, new Event.Moved(apps)));
    }

    /** From each receipt, or from the render that failed since: a newer version may be what mends it. */
    private Map<AppId, Map<String, String>> recorded() {
        Map<AppId, Map<String, String>> recorded = new HashMap<>();
        try (var published = new EnvironmentRepo(target.repository(), target.fetch())) {
            for (BranchOutcome.Landed branch : branches.values()) {
                Map<String, String> environments = branch.environments().stream()
                        .collect(toMap(BranchOutcome.Environment::path, BranchOutcome.Environment::name));
                for (Receipt receipt : published
                        .tree(published.head(branch.name()), pipeline)
                        .receipts()
                        .values()) {
                    Optional.ofNullable(environments.get(GitTree.parent(receipt.folder())))
                            .ifPresent(environment -> recorded.put(
                                    new AppId(environment, receipt.app().name()), receipt.remotes()));
                }
                branch.apps().forEach(outcome -> {
                    if (outcome instanceof AppOutcome.Failed failed
                            && !failed.remotes().isEmpty()) {
                        recorded.put(failed.app(), failed.remotes());
                    }
                });
            }
        } catch (Fault unreadable) {
            LOG.warn("{}: cannot watch remote inputs: {}", pipeline.name(), unreadable.getMessage());
        }
        return recorded;
    }

    private Optional<String> resolve(Resolver resolver, String key) {
        try {
            return Reference.parse(key).map(resolver::pin);
        } catch (Fault fault) {
            LOG.warn("{}: cannot tell whether {} has moved: {}", pipeline.name(), key, fault.getMessage());
            return Optional.empty();
        }
    }
}
