package dev.platen.renderer.tool;

import java.time.Duration;

/** What one render may take. {@code heapBytes} is for Jsonnet, the one tool whose memory can be limited. */
public record Limits(Duration time, long outputBytes, long heapBytes) {

    public static final Limits DEFAULT = new Limits(Duration.ofSeconds(90), 64 << 20, 512 << 20);
}
