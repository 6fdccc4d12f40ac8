package dev.braid.engine.expression;

import org.jspecify.annotations.Nullable;

/** A row whose values are found by slot, and may be computed only when they are asked for. */
public interface Tuple {
  /** The row for expressions that name no column. */
  Tuple EMPTY = of(new Object[0]);

  @Nullable Object get(int slot);

  static Tuple of(@Nullable Object[] values) {
    return slot -> values[slot];
  }
}
