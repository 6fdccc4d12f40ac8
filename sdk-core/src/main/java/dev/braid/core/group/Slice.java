package dev.braid.core.group;

import dev.braid.core.lineage.Cursor;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;

/**
 * Work of one partition that was read together, in order.
 *
 * @param before gives the checkpoint from which the item with an index is the next
 * @param free is told the weight of each item that no longer takes memory
 */
record Slice<T>(List<T> items, IntFunction<Cursor> before, LongConsumer free) {}
