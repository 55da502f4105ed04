package dev.platen.publisher.tree;

import dev.platen.core.record.Position;
import dev.platen.core.record.Result;

/** A result, and where the ledger can point to it. */
public record Received(Result result, Position position) {}
