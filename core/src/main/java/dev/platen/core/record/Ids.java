package dev.platen.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.SecureRandom;

/** Identifiers and digests, each in one form everywhere. */
public final class Ids {

    private static final SecureRandom RANDOM = new SecureRandom();

    private Ids() {}

    /** A new id for an event or run. It starts with the time for readers' sake; nothing relies on that order. */
    public static String next() {
        return "%011x%010x".formatted(System.currentTimeMillis(), RANDOM.nextLong() >>> 24);
    }

    public static String sha256(byte[] bytes) {
        return Hashing.sha256().hashBytes(bytes).toString();
    }

    public static String sha256(String text) {
        return sha256(text.getBytes(UTF_8));
    }

    /** A commit id as people quote it. */
    public static String abbreviate(String commit) {
        return commit.substring(0, 7);
    }
}
