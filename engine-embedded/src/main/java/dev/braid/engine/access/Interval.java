package dev.braid.engine.access;

import dev.braid.core.type.DataType;
import dev.braid.engine.syntax.Relop;
import dev.braid.engine.table.KeyFormat.Bound;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * The values of a column between two bounds, of which a missing one is no bound. {@link #NULL}
 * stands apart: no other interval holds NULL.
 */
record Interval(@Nullable Bound low, @Nullable Bound high) {
  static final Interval NULL = new Interval(null, null);

  /** The values that stand in a relation, other than {@code <>}, to one value. */
  static Interval of(Relop operator, Object value) {
    Bound bound = new Bound(value, operator.holds(0));
    return new Interval(operator.holds(-1) ? null : bound, operator.holds(1) ? null : bound);
  }

  /** Whether it holds one value, or only NULL. */
  boolean isPoint() {
    return isNull()
        || (low != null && high != null && Values.compare(low.value(), high.value()) == 0);
  }

  private boolean isNull() {
    return low == null && high == null;
  }

  @Nullable Object point() {
    return low == null ? null : low.value();
  }

  /** The values in both, or null if there are none. */
  @Nullable Interval and(Interval other) {
    if (isNull() || other.isNull()) {
      return isNull() && other.isNull() ? this : null;
    }
    Bound from = tighter(low, other.low, Relop.GREATER);
    Bound to = tighter(high, other.high, Relop.LESS);
    if (from == null || to == null) {
      return new Interval(from, to);
    }
    Relop room = from.inclusive() && to.inclusive() ? Relop.AT_MOST : Relop.LESS;
    return room.holds(Values.compare(from.value(), to.value())) ? new Interval(from, to) : null;
  }

  private static @Nullable Bound tighter(@Nullable Bound one, @Nullable Bound other, Relop inward) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    int order = Values.compare(one.value(), other.value());
    return inward.holds(order) || (order == 0 && other.inclusive()) ? one : other;
  }

  /** A bound with a value of a type, which shuts out nothing that this one lets in. */
  static @Nullable Bound fitted(@Nullable Bound bound, DataType type) {
    Object value = bound == null ? null : Conversions.nearest(bound.value(), type);
    return bound == null || value == null
        ? null
        : new Bound(value, bound.inclusive() || Values.compare(value, bound.value()) != 0);
  }
}
