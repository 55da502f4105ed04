package dev.platen.ingest;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** An HTTP status, and a line of plain text. */
public record Reply(int status, String text) {

    public static CompletionStage<Reply> now(int status, String text) {
        return CompletableFuture.completedStage(new Reply(status, text));
    }
}
