package dev.platen.audit.replay;

import com.google.common.base.Ascii;
import dev.platen.core.record.AppOutcome;

/** The kinds of {@link AppOutcome}, with those that most need someone's attention first. */
public enum Outcome {
    FAILED,
    HELD,
    WITHHELD,
    PAUSED,
    PUBLISHED,
    UNCHANGED,
    REMOVED;

    public static Outcome of(AppOutcome outcome) {
        return valueOf(Ascii.toUpperCase(outcome.getClass().getSimpleName()));
    }

    /** An app that moves has an outcome for each of its folders. This one speaks for both. */
    public static AppOutcome weightier(AppOutcome one, AppOutcome other) {
        return of(one).compareTo(of(other)) <= 0 ? one : other;
    }

    /** Whether the branch is left behind the source. */
    public boolean isStuck() {
        return compareTo(PUBLISHED) < 0;
    }

    /** A key that sorts in this order. */
    @SuppressWarnings("EnumOrdinal") // It is never stored.
    public String sortKey(String rest) {
        return ordinal() + "/" + rest;
    }

    @Override
    public String toString() {
        return Ascii.toLowerCase(name());
    }
}
