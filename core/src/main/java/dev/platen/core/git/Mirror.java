package dev.platen.core.git;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Ids;
import dev.platen.core.record.Remote;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.SshSessionFactory;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.TrackingRefUpdate;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;

/** A bare copy of a remote's branches, tags and notes. It can be deleted whenever no process has it open. */
public final class Mirror implements AutoCloseable {

    private static final Duration SILENCE = Duration.ofSeconds(60);

    private static final List<RefSpec> EVERYTHING = Stream.of("heads", "tags", "notes")
            .map(kind -> new RefSpec("+refs/%s/*:refs/%s/*".formatted(kind, kind)))
            .toList();

    private static final Set<RefUpdate.Result> UPDATED = EnumSet.of(
            RefUpdate.Result.NEW, RefUpdate.Result.FAST_FORWARD, RefUpdate.Result.FORCED, RefUpdate.Result.NO_CHANGE);

    private final Remote remote;
    private final Duration silence;
    private final Repository repository;
    private final Optional<SshSessionFactory> ssh;

    /** Opens or creates the mirror of {@code remote} under {@code parent}, which no other process may be using. */
    public Mirror(Path parent, Remote remote) {
        this(parent, remote, SILENCE);
    }

    private Mirror(Path parent, Remote remote, Duration silence) {
        this.silence = silence;
        this.remote = remote;
        this.ssh =
                remote.access() instanceof Remote.SshKey key ? Optional.of(SshSessions.using(key)) : Optional.empty();
        Path folder = parent.resolve(Ids.sha256(remote.url()).substring(0, 16) + ".git");
        try {
            if (!Files.exists(folder)) {
                create(folder);
            }
            removeLocks(folder);
            this.repository = new FileRepositoryBuilder()
                    .setGitDir(folder.toFile())
                    .setBare()
                    .build();

        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For a repo that the operator did not choose: it may stay silent only so long, and cannot redirect to another. */
    public static Mirror ofThirdParty(Path parent, Remote remote, Duration silence) {
        var mirror = new Mirror(parent, remote, silence);
        mirror.repository.getConfig().setBoolean("http", null, "followRedirects", false);
        try {
            mirror.repository.getConfig().save();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return mirror;
    }

    public Repository repository() {
        return repository;
    }

    public String url() {
        return remote.url();
    }

    /** Brings the mirror up to date, and returns the remote's refs as they stood at one moment. */
    @CanIgnoreReturnValue
    public Map<String, ObjectId> fetch() {
        return fetch(EVERYTHING);
    }

    /** As {@link #fetch()}, and the folder of one more ref, such as a pull request's. The remote need not have it. */
    public Map<String, ObjectId> fetchWith(String ref) {
        var more = new RefSpec("+%1$s/*:%1$s/*".formatted(GitTree.parent(ref)));
        return fetch(isMirrored(ref) ? EVERYTHING : Lists.asList(more, EVERYTHING.toArray(RefSpec[]::new)));
    }

    /** Drops the refs that {@link #fetchWith} added, so that their objects can go. */
    public synchronized void forget(String ref) {
        try {
            for (Ref added : repository.getRefDatabase().getRefsByPrefix(GitTree.parent(ref) + "/")) {
                RefUpdate update = repository.updateRef(added.getName());
                update.setForceUpdate(true);
                if (!isMirrored(added.getName()) && !UPDATED.contains(update.delete())) {
                    throw new IOException("%s: %s".formatted(added.getName(), update.getResult()));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isMirrored(String ref) {
        return EVERYTHING.stream().anyMatch(spec -> spec.matchSource(ref));
    }

    private synchronized Map<String, ObjectId> fetch(List<RefSpec> wanted) {
        try (Transport transport = connect()) {
            transport.setRemoveDeletedRefs(true);
            transport.setTagOpt(TagOpt.NO_TAGS);
            var result = transport.fetch(NullProgressMonitor.INSTANCE, wanted);
            for (TrackingRefUpdate update : result.getTrackingRefUpdates()) {
                if (!UPDATED.contains(update.getResult())) {
                    throw new IOException("%s: %s".formatted(update.getLocalName(), update.getResult()));
                }
            }
            return ids(result.getAdvertisedRefs());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Repacks if there are many packs, as a fetch does by itself. */
    public synchronized void tidy() {
        repository.autoGC(NullProgressMonitor.INSTANCE);
    }

    /** The remote's refs, without fetching. */
    public Map<String, ObjectId> list() {
        try (Transport transport = connect();
                FetchConnection connection = transport.openFetch(EVERYTHING)) {
            return ids(connection.getRefs());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** A transport that carries the remote's credentials. The caller closes it. */
    public Transport connect() throws IOException {
        Transport transport;
        try {
            transport = Transport.open(repository, new URIish(remote.url()));
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
        transport.setTimeout((int) silence.toSeconds());
        if (remote.access() instanceof Remote.Token token) {
            transport.setCredentialsProvider(new UsernamePasswordCredentialsProvider(
                    token.username(), token.token().reveal()));
        }
        if (transport instanceof SshTransport overSsh) {
            ssh.ifPresent(overSsh::setSshSessionFactory);
        }
        return transport;
    }

    /** JGit's message without the URL that it starts with, and with the root cause that it leaves out. */
    public String describe(IOException e) {
        String message = String.valueOf(e.getMessage()).replace(remote.url() + ": ", "");
        String cause = Strings.nullToEmpty(Throwables.getRootCause(e).getMessage());
        return String.valueOf(e.getMessage()).contains(cause) ? message : message + " (" + cause + ")";
    }

    @Override
    public void close() {
        repository.close();
    }

    private Fault unreadable(IOException e) {
        return Fault.passing("cannot read %s: %s", remote.url(), describe(e));
    }

    public static Map<String, ObjectId> ids(Collection<Ref> refs) {
        return refs.stream()
                .filter(ref -> ref.getObjectId() != null)
                .collect(toMap(Ref::getName, ref -> requireNonNull(ref.getObjectId()), (first, second) -> first));
    }

    /** Under another name first, so that a crash leaves no half-made repo. */
    private static void create(Path folder) throws IOException {
        Path draft = Files.createTempDirectory(Files.createDirectories(folder.resolveSibling("")), "new");
        try (Repository created =
                new FileRepositoryBuilder().setGitDir(draft.toFile()).setBare().build()) {

            created.create(true);
            // JGit asks where the remote's HEAD is only while its own leads nowhere.
            created.updateRef(Constants.HEAD).link(Constants.R_HEADS + "platen-unborn");
            // Clean up as part of a fetch, so that nothing is left running in the mirror.
            created.getConfig().setBoolean("gc", null, "autoDetach", false);
            created.getConfig().setBoolean("pack", null, "buildBitmaps", false);
            created.getConfig().save();
        }
        Files.move(draft, folder);
    }

    /** A killed process leaves locks that would fail every later fetch. */
    private static void removeLocks(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path lock :
                    files.filter(file -> file.toString().endsWith(".lock")).toList()) {
                Files.delete(lock);
            }
        }
    }
}
