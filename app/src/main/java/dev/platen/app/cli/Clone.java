package dev.platen.app.cli;

import static java.util.Objects.requireNonNull;

import dev.platen.app.settings.ToolSettings;
import dev.platen.core.git.GitTree;
import dev.platen.core.record.Fault;
import dev.platen.core.record.RenderOptions;
import dev.platen.renderer.config.Config;
import dev.platen.renderer.plan.Recipe;
import dev.platen.renderer.plan.Snapshot;
import dev.platen.renderer.plan.SourceRepo;
import dev.platen.renderer.remote.Fence;
import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.remote.Outside;
import dev.platen.renderer.remote.Policy;
import dev.platen.renderer.remote.Resolver;
import dev.platen.renderer.source.ReleaseValues;
import dev.platen.renderer.source.Setup;
import dev.platen.renderer.source.Source;
import dev.platen.renderer.tool.Workspace;
import dev.platen.renderer.worker.Rendering;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.ConfigConstants;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;

/** A user's folder as a source repo. It need not be under Git, and nothing in it is written. */
final class Clone implements AutoCloseable {

    private static final String ORIGIN = "refs/remotes/origin/";

    private final Scratch scratch = new Scratch();
    private final Path root;
    private final Setup setup;
    private final Outside outside;
    private final Resolver resolver;
    private final Repository repository;
    private final SourceRepo source;

    /** The way from the top of the Git work tree to {@code platen.yaml}. */
    private final String prefix;

    Clone(Path directory, Optional<String> branch, ToolSettings tools, RenderOptions options) throws IOException {
        this.setup = scratch.setup(tools, options);
        this.outside = scratch.outside(Policy.forUser(options));
        this.resolver = outside.look();
        Path here = directory.toRealPath();
        var found = new FileRepositoryBuilder().findGitDir(here.toFile());
        this.repository = found.getGitDir() == null ? emptyRepository(here) : found.build();
        Path top =
                repository.isBare() ? here : repository.getWorkTree().toPath().toRealPath();
        this.root = Files.exists(top.resolve(Config.FILE)) || !Files.exists(here.resolve(Config.FILE)) ? top : here;
        this.prefix = top.relativize(root).toString();
        this.source = new SourceRepo(repository, urls(), branch.orElse(defaultBranch()));
    }

    Path root() {
        return root;
    }

    Snapshot workTree() throws IOException {
        return new Snapshot(source, head(), files(), setup);
    }

    /** As a pull request's would be rendered. */
    Snapshot unreviewedWorkTree() throws IOException {
        return new Snapshot(source, head(), files(), setup.unreviewed());
    }

    /** The files as {@code git add --all} would take them, so that they render as they will once pushed. */
    GitTree files() throws IOException {
        if (repository.isBare()) {
            return files(resolve(Constants.HEAD).orElseThrow(() -> Fault.user("the repo has no commits")));
        }
        Repository staging = prefix.isEmpty() ? overlay() : emptyRepository(root);
        try (Git git = Git.wrap(staging);
                ObjectInserter inserter = staging.newObjectInserter()) {
            ObjectId tree = git.add()
                    .addFilepattern(".")
                    .setAll(true)
                    .setRenormalize(false)
                    .call()
                    .writeTree(inserter);
            inserter.flush();
            return new GitTree(staging, tree);
        } catch (GitAPIException e) {
            throw Fault.user("cannot read the work tree: %s", e.getMessage());
        }
    }

    SourceRepo source() {
        return source;
    }

    Optional<RevCommit> resolve(String revision) throws IOException {
        try {
            return Optional.ofNullable(repository.resolve(revision)).flatMap(source::commit);
        } catch (RevisionSyntaxException e) {
            return Optional.empty();
        }
    }

    Snapshot at(RevCommit commit) {
        return new Snapshot(source, commit.name(), files(commit), setup);
    }

    private String head() throws IOException {
        return resolve(Constants.HEAD)
                .map(ObjectId::name)
                .orElse(ObjectId.zeroId().name());
    }

    private GitTree files(RevCommit commit) {
        return new GitTree(repository, commit.getTree())
                .entry(prefix)
                .filter(GitTree.Entry::isFolder)
                .map(folder -> new GitTree(repository, folder.id()))
                .orElseGet(() -> GitTree.empty(repository));
    }

    /** Remote inputs are resolved afresh, but once: all renders of one command see the same. */
    Lock lock() {
        return new Lock(resolver, Map.of(), false);
    }

    /** Denies every remote input. */
    Lock offlineLock() {
        return new Lock(
                resolver,
                Map.of(),
                false,
                Optional.of(new Fence(Policy.forUser(RenderOptions.DEFAULT), List.of(), false)));
    }

    Rendering render(Recipe recipe, Lock lock) {
        return Rendering.of(recipe, setup.toolbox(), lock);
    }

    List<ReleaseValues> values(Recipe recipe) {
        try (Workspace workspace = setup.toolbox().workspace()) {
            List<ReleaseValues> values = new ArrayList<>();
            for (Source.Render render : recipe.renders()) {
                values.addAll(render.values(workspace, lock()));
            }
            return values;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        repository.close();
        outside.close();
        scratch.close();
    }

    /** The same repo, but with its index and its new objects in the scratch folder. */
    private Repository overlay() throws IOException {
        Path index = scratch.newFolder("index").resolve("index");
        if (repository.getIndexFile().exists()) {
            Files.copy(repository.getIndexFile().toPath(), index, StandardCopyOption.COPY_ATTRIBUTES);
        }
        return new FileRepositoryBuilder()
                .setGitDir(repository.getDirectory())
                .setWorkTree(repository.getWorkTree())
                .setIndexFile(index.toFile())
                .setObjectDirectory(scratch.newFolder("objects").toFile())
                .addAlternateObjectDirectory(new File(repository.getCommonDirectory(), Constants.OBJECTS))
                .build();
    }

    private Repository emptyRepository(Path workTree) throws IOException {
        Repository empty = new FileRepositoryBuilder()
                .setGitDir(scratch.newFolder("git").toFile())
                .setWorkTree(workTree.toFile())
                .build();
        // Made as a bare one, so that it leaves no link to itself in the work tree.
        try (Repository bare = new FileRepositoryBuilder()
                .setGitDir(empty.getDirectory())
                .setBare()
                .build()) {
            bare.create(true);
        }
        return empty;
    }

    private List<String> urls() {
        Stream<String> remotes = repository.getRemoteNames().stream()
                .sorted(Comparator.comparing(name -> !name.equals(Constants.DEFAULT_REMOTE_NAME)))
                .map(name -> repository
                        .getConfig()
                        .getString(ConfigConstants.CONFIG_REMOTE_SECTION, name, ConfigConstants.CONFIG_KEY_URL))
                .filter(Objects::nonNull)
                .map(url -> url.replaceFirst("^(https?://)[^/@]*@", "$1"));
        return Stream.concat(remotes, Stream.of("file://" + root)).toList();
    }

    private String defaultBranch() throws IOException {
        Ref remote = repository.exactRef(ORIGIN + Constants.HEAD);
        if (remote != null && remote.isSymbolic()) {
            return remote.getTarget().getName().substring(ORIGIN.length());
        }
        boolean hasMain =
                repository.getRefDatabase().firstExactRef(Constants.R_HEADS + "main", ORIGIN + "main") != null;
        return hasMain || repository.resolve(Constants.HEAD) == null ? "main" : requireNonNull(repository.getBranch());
    }
}
