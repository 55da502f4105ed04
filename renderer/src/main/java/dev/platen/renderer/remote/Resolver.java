package dev.platen.renderer.remote;

import static java.util.Objects.requireNonNull;

import dev.platen.core.git.GitTree;
import dev.platen.core.record.Fault;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * One look at the outside: however many apps ask, each thing is resolved and downloaded once, and they all get the same
 * answer. Given a pin whose content is in the store, it needs no network.
 */
public final class Resolver {

    /** A commit of another repo. */
    public record Commit(String id, GitTree tree) {}

    private final Outside outside;
    private final ConcurrentMap<List<Object>, CompletableFuture<Object>> answers = new ConcurrentHashMap<>();

    Resolver(Outside outside) {
        this.outside = outside;
    }

    /** What {@code reference} stands for now. */
    public String pin(Reference reference) {
        if (reference instanceof Reference.Chart chart) {
            return chart(chart, Optional.empty(), false).pin();
        }
        return reference instanceof Reference.GitRevision revision
                ? commit(revision, Optional.empty()).id()
                : Blobs.digest(file((Reference.WebFile) reference, Optional.empty()));
    }

    /** Says that the chart's server has left another program waiting. */
    public void suspect(Reference.Chart chart) {
        outside.outages.begin(Policy.server(chart.url()), "it left a render waiting");
    }

    /** Throws a {@link Fault} if the chart's server does not answer, and quickly if it is a suspect. */
    public void reach(Reference.Chart chart) {
        if (chart.url().startsWith("oci://")) {
            registry(chart).reach();
        } else {
            outside.web.send("HEAD", chart.url() + "/index.yaml", "*/*", Optional.empty());
        }
    }

    /** The pinned chart. If nobody has that any more, the one that the reference stands for now. */
    Archive chart(Reference.Chart chart, Optional<String> pin, boolean force) {
        outside.policy.check(chart.url());
        boolean oci = chart.url().startsWith("oci://");
        return pin.filter(text -> text.matches("\\S+ sha256:[0-9a-f]{64}"))
                .flatMap(text -> once(List.of(chart, text), () -> {
                    String version = text.substring(0, text.indexOf(' '));
                    String digest = text.substring(text.indexOf(' ') + 1);
                    return (oci ? Registry.stored(outside.blobs, digest) : outside.blobs.get(digest))
                            .map(bytes -> new Archive(version, digest, bytes))
                            .or(() -> oci ? registry(chart).pull(version, digest) : download(chart, version, force));
                }))
                .or(() ->
                        once(List.of(chart, force), () -> oci ? pull(chart) : download(chart, chart.version(), force)))
                .orElseThrow(() -> Fault.passing(
                        "%s has no chart %s whose version fits '%s'%s",
                        chart.url(),
                        chart.name(),
                        chart.version(),
                        oci ? "" : "; " + index(chart).summary(chart.name())));
    }

    Commit commit(Reference.GitRevision wanted, Optional<String> pin) {
        Repository repository = outside.mirror(wanted.url()).repository();
        Optional<String> known = pin.or(() -> Optional.of(wanted.revision())).filter(ObjectId::isId);
        Supplier<Optional<RevCommit>> pinned = () -> known.flatMap(id -> GitRefs.resolve(repository, Map.of(), "", id));
        RevCommit commit = pinned.get()
                .or(() -> {
                    Map<String, ObjectId> refs = once(List.of(wanted.url(), "refs"), () -> outside.fetch(wanted.url()));
                    return pinned.get()
                            .or(() -> GitRefs.resolve(repository, refs, wanted.tagPrefix(), wanted.revision()));
                })
                .orElseThrow(
                        () -> Fault.passing("%s has no branch, tag or commit '%s'", wanted.url(), wanted.revision()));
        return new Commit(commit.name(), new GitTree(repository, commit.getTree()));
    }

    byte[] file(Reference.WebFile file, Optional<String> pin) {
        outside.policy.check(file.url());
        return pin.flatMap(outside.blobs::get)
                .orElseGet(() -> once(List.of(file), () -> outside.blobs.current(file.url(), "", true)));
    }

    private ChartIndex index(Reference.Chart chart) {
        return once(List.of(chart.url(), "index"), () -> ChartIndex.fetch(outside.web, chart.url()));
    }

    private Optional<Archive> download(Reference.Chart chart, String wanted, boolean force) {
        return index(chart).best(chart.name(), wanted).map(offer -> {
            String url = Web.resolve(chart.url() + "/", offer.url());
            byte[] bytes = once(List.of(url, force), () -> outside.blobs.current(url, offer.digest(), force));
            return new Archive(offer.version(), Blobs.digest(bytes), bytes);
        });
    }

    private Optional<Archive> pull(Reference.Chart chart) {
        Registry registry = registry(chart);
        String version = registry.version(chart.version());
        return once(List.of(chart.url(), chart.name(), version), () -> registry.pull(version, version));
    }

    private Registry registry(Reference.Chart chart) {
        return new Registry(chart, outside.policy, outside.web, outside.blobs);
    }

    /** A failure is an answer too. */
    @SuppressWarnings("unchecked")
    private <T> T once(List<Object> question, Supplier<T> work) {
        var mine = new CompletableFuture<Object>();
        CompletableFuture<Object> earlier = answers.putIfAbsent(question, mine);
        if (earlier == null) {
            try {
                mine.complete(work.get());
            } catch (RuntimeException e) {
                mine.completeExceptionally(e);
            }
        }
        try {
            return (T) Objects.requireNonNullElse(earlier, mine).join();
        } catch (CompletionException e) {
            throw (RuntimeException) requireNonNull(e.getCause());
        }
    }
}
