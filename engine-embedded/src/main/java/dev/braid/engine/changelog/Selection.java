package dev.braid.engine.changelog;

import dev.braid.engine.partition.Region;
import dev.braid.engine.table.Table;
import java.util.BitSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Some partitions of a table, or all. It can be kept and used for many reads. */
public final class Selection {
  public static final Selection ALL = new Selection(null, 0, Long.MAX_VALUE);

  private final @Nullable BitSet numbers;

  /** No event of these partitions is at or before this timestamp. */
  final long start;

  /** No event of these partitions is at or after this timestamp. */
  final long end;

  private Selection(@Nullable BitSet numbers, long start, long end) {
    this.numbers = numbers;
    this.start = start;
    this.end = end;
  }

  /** Ids that the table does not know select nothing. */
  public static Selection of(Table table, Set<String> ids) {
    BitSet numbers = new BitSet();
    long start = Long.MAX_VALUE;
    long end = 0;
    for (String id : ids) {
      Region region = table.regions().find(id);
      if (region != null) {
        numbers.set(region.number());
        start = Math.min(start, region.start());
        end = Math.max(end, region.end());
      }
    }
    return new Selection(numbers, start, end);
  }

  boolean contains(int partition) {
    return numbers == null || numbers.get(partition);
  }

  /** Empty for all. */
  int[] numbers() {
    return numbers == null ? new int[0] : numbers.stream().toArray();
  }

  /** 0 for all. */
  int size() {
    return numbers == null ? 0 : numbers.cardinality();
  }
}
