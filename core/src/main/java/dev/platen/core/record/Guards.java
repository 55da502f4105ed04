package dev.platen.core.record;

/** A run's removals are held if they are more than {@code apps}, and more than {@code percent} of an environment. */
public record Guards(int apps, int percent) {

    public static final Guards DEFAULT = new Guards(3, 20);
}
