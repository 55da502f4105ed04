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

    /** Whether the branch is left behind the source. */
    public boolean isStuck() {
        return compareTo(PUBLISHED) < 0;
    }

    /** A key that sorts in this order. */
    @SuppressWarnings("EnumOrdinal") // It is never stored.
    public String before(String rest) {
        return ordinal() + "/" + rest;
    }

    @Override
    public String toString() {
        return Ascii.toLowerCase(name());
    }
}
