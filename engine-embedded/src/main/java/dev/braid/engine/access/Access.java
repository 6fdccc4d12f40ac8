package dev.braid.engine.access;

import java.util.function.Supplier;

/**
 * A planned read.
 *
 * @param description its line in EXPLAIN
 * @param sorted by how many leading parts of the demanded order the rows come sorted
 * @param namedKeys how many whole keys the condition lists, if that is all that it says; else 0
 */
public record Access(String description, int sorted, int namedKeys, Supplier<Tuples> opener) {}
