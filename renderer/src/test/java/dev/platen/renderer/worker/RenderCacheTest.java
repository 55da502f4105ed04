package dev.platen.renderer.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.io.MoreFiles;
import dev.platen.core.record.Bundle;
import dev.platen.core.record.Folder;
import dev.platen.core.record.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenderCacheTest {

    @TempDir
    Path folder;

    private static final RenderCache.Cached RENDER =
            new RenderCache.Cached(Bundle.of(new Folder(ImmutableSortedMap.of("a.yaml", "text"))), List.of());
    private static final int SIZE = Json.bytes(RENDER).length;

    @Test
    void dropsTheLeastRecentlyUsedWhenFull() throws IOException {
        var cache = new RenderCache(folder, 2L * SIZE);
        cache.put("a", RENDER);
        cache.put("b", RENDER);
        assertThat(cache.get("a")).isPresent();
        cache.put("c", RENDER);

        assertThat(MoreFiles.listFiles(folder))
                .containsExactlyInAnyOrder(folder.resolve("a.json"), folder.resolve("c.json"));
    }

    @Test
    void outlivesARestartWithinItsNewLimit() throws IOException {
        var cache = new RenderCache(folder, 2L * SIZE);
        cache.put("old", RENDER);
        cache.put("new", RENDER);
        Files.setLastModifiedTime(folder.resolve("old.json"), FileTime.fromMillis(0));

        var restarted = new RenderCache(folder, SIZE);
        assertThat(restarted.get("old")).isEmpty();
        assertThat(restarted.get("new").orElseThrow().files().open().files()).containsEntry("a.yaml", "text");
    }

    @Test
    void takesADamagedEntryForAMiss() throws IOException {
        var cache = new RenderCache(folder, SIZE);
        cache.put("a", RENDER);
        String json = Files.readString(folder.resolve("a.json"));
        Files.writeString(folder.resolve("a.json"), json.substring(0, 30) + "AAAA" + json.substring(34));

        assertThat(cache.get("a")).isEmpty();
    }
}
