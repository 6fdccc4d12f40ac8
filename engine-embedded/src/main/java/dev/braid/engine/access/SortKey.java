package dev.braid.engine.access;

import dev.braid.core.schema.Column;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.names.Field;
import dev.braid.engine.value.Values;
import org.jspecify.annotations.Nullable;

/** One part of an order. */
public record SortKey(Evaluator value, boolean descending, boolean nullsFirst) {
  /** The slot that it sorts by, or -1 for another expression. */
  int slot() {
    return value instanceof Evaluator.Slot slot ? slot.index() : -1;
  }

  /** Whether a scan in key order, or its reverse, gives a key column's values in this order. */
  boolean follows(Column part, Field field, boolean reverse) {
    return descending == (part.descending() ^ reverse)
        && (nullsFirst != reverse || !field.nullable());
  }

  public int compare(@Nullable Object left, @Nullable Object right) {
    boolean reversed = (left == null || right == null) ? !nullsFirst : descending;
    return reversed ? Values.compare(right, left) : Values.compare(left, right);
  }
}
