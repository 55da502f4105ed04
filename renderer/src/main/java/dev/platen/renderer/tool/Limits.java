package dev.platen.renderer.tool;

import java.time.Duration;

/** What one render may take. */
public record Limits(Duration time, long outputBytes) {

    public static final Limits DEFAULT = new Limits(Duration.ofSeconds(90), 64 << 20);
}
