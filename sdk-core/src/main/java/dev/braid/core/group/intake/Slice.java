package dev.braid.core.group.intake;

import dev.braid.core.lineage.Cursor;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Work of one partition that was read together, in order.
 *
 * @param before gives the checkpoint from which the item with an index is the next
 * @param free is told the weight of each item that no longer takes memory
 * @param split gives the batch with an index as batches of one; null if the items are not batches
 */
public record Slice<T>(
    List<T> items,
    IntFunction<Cursor> before,
    LongConsumer free,
    @Nullable IntFunction<Slice<T>> split) {
  Slice(List<T> items, IntFunction<Cursor> before, LongConsumer free) {
    this(items, before, free, null);
  }
}
