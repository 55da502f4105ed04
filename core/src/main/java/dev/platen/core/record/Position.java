package dev.platen.core.record;

/** Where a record is in its topic. */
public record Position(int partition, long offset) {}
