package dev.braid.core.lineage;

import com.google.common.collect.Comparators;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of a table's keys, for the time between the split or merge that made it and the one that
 * closed it. On the engine all its events lie in {@code [start, end)}. On Phoenix they need not.
 *
 * @param end null while it is open
 * @param startKey the first key, in lower-case hex; empty for no bound
 * @param endKey the key after the last, in lower-case hex; empty for no bound
 */
public record Partition(
    String id,
    List<String> parents,
    Instant start,
    @Nullable Instant end,
    String startKey,
    String endKey) {
  /** The id that stands for the rows of a snapshot, which come before every partition. */
  public static final String SNAPSHOT = "snapshot";

  /** The id that stands for all partitions at once, of a source that can read in commit order. */
  public static final String ALL = "*";

  public Partition {
    parents = List.copyOf(parents);
  }

  /** A partition with no parents, bounds or end. */
  public static Partition unbounded(String id) {
    return new Partition(id, List.of(), Instant.EPOCH, null, "", "");
  }

  public boolean isClosed() {
    return end != null;
  }

  /** Whether its whole lifetime lies behind a cursor. */
  public boolean isOverBy(Cursor cursor) {
    return end != null && cursor.compareTo(Cursor.before(end)) >= 0;
  }

  /** Whether some partitions together hold all of this one's keys. */
  boolean isCoveredBy(List<Partition> others) {
    String reached = startKey;
    for (Partition other :
        others.stream().sorted(Comparator.comparing(Partition::startKey)).toList()) {
      if (other.startKey.compareTo(reached) > 0) {
        return false;
      }
      if (other.endKey.isEmpty() || (!endKey.isEmpty() && other.endKey.compareTo(endKey) >= 0)) {
        return true;
      }
      reached = Comparators.max(reached, other.endKey);
    }
    return false;
  }
}
