package dev.platen.core.preview;

/** The two commits of a preview: the merge base, and the pull request's head. */
public enum Side {
    BASE,
    HEAD
}
