package dev.braid.engine.query;

import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts about how much heap a statement's held rows take, and refuses to go past its limit. */
public final class Memory {
  private static final int OBJECT = 24;
  private static final int ENTRY = 64;

  private final long limit;
  private final Location at;
  private long used;

  public Memory(long limit, Location at) {
    this.limit = limit;
    this.at = at;
  }

  /**
   * Does work that commits nothing, and whose values may each be allowed and yet not fit together.
   */
  public static <T> T withinHeap(Supplier<T> work) {
    try {
      return work.get();
    } catch (OutOfMemoryError e) {
      throw ErrorCode.OUT_OF_MEMORY.exception(
          "The statement's values do not fit the heap. Use fewer or shorter ones, or raise -Xmx.",
          e);
    }
  }

  /** Counts a value or row that a collection now holds. */
  public void hold(@Nullable Object value) {
    used += ENTRY + size(value);
    if (used > limit) {
      throw ErrorCode.OUT_OF_MEMORY.at(
          at,
          "The rows that this statement must hold to sort, group or compare them are over its memory limit of "
              + limit / (1 << 20)
              + " MiB, a quarter of the heap. Narrow it with WHERE or LIMIT, order it by the key, or raise -Xmx.");
    }
  }

  /** Adds a row to a set, and counts it if it is new there. */
  boolean add(Set<Object> seen, @Nullable Object[] row) {
    boolean added = seen.add(row);
    if (added) {
      hold(row);
    }
    return added;
  }

  void release(@Nullable Object value) {
    used -= ENTRY + size(value);
  }

  private static long size(@Nullable Object value) {
    if (value instanceof String text) {
      return 2L * (OBJECT + text.length());
    } else if (value instanceof byte[] bytes) {
      return (long) OBJECT + bytes.length;
    } else if (value instanceof List<?> items) {
      return size(items.toArray());
    } else if (value instanceof Object[] items) {
      long size = OBJECT;
      for (Object item : items) {
        size += Long.BYTES + size(item);
      }
      return size;
    }
    return value instanceof BigDecimal ? 2 * OBJECT : value == null ? 0 : OBJECT;
  }
}
