package dev.platen.renderer.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalCause;
import com.google.common.io.MoreFiles;
import dev.platen.core.record.Bundle;
import dev.platen.core.record.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renders on disk, by key. The least recently used go when it is full. Losing or damaging one costs a render. */
public final class RenderCache {

    private static final Logger LOG = LoggerFactory.getLogger(RenderCache.class);

    private static final String SUFFIX = ".json";

    record Cached(Bundle files, List<String> warnings) {}

    private final Path folder;
    private final Cache<Path, Long> sizes;

    /** No other process may be using {@code folder}. */
    public RenderCache(Path folder, long maxBytes) {
        this.folder = folder;
        this.sizes = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(maxBytes)
                .<Path, Long>weigher((file, size) -> Math.toIntExact(size))
                .<Path, Long>removalListener(removal -> {
                    if (removal.getCause() != RemovalCause.REPLACED) {
                        requireNonNull(removal.getKey()).toFile().delete();
                    }
                })
                .build();
        try {
            MoreFiles.listFiles(Files.createDirectories(folder)).stream()
                    .sorted(Comparator.comparing(file -> file.toFile().lastModified()))
                    .forEach(file -> sizes.put(file, file.toFile().length()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Optional<Cached> get(String key) {
        Path file = folder.resolve(key + SUFFIX);
        if (sizes.getIfPresent(file) == null) {
            return Optional.empty();
        }
        try {
            Cached cached = Json.read(Files.readAllBytes(file), Cached.class);
            cached.files().open(); // Checks the checksum.
            Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
            return Optional.of(cached);
        } catch (IOException | UncheckedIOException e) {
            sizes.invalidate(file);
            return Optional.empty();
        }
    }

    void put(String key, Cached cached) {
        Path file = folder.resolve(key + SUFFIX);
        byte[] bytes = Json.bytes(cached);
        try {
            Files.move(
                    Files.write(Files.createTempFile(folder, key, ".new"), bytes),
                    file,
                    StandardCopyOption.ATOMIC_MOVE);
            sizes.put(file, (long) bytes.length);
        } catch (IOException e) {
            LOG.warn("Cannot write to the render cache: {}", e.toString());
        }
    }
}
