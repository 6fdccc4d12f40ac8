package dev.braid.engine.changelog;

import com.google.common.collect.Comparators;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which events to read. All conditions hold at once, and each of them seeks.
 *
 * @param partitions ids, of which unknown ones match nothing; null for all
 * @param after only events past this point
 * @param upTo only events with this timestamp or an earlier one
 * @param minLsn inclusive
 * @param maxLsn inclusive
 * @param reverse whether the newest comes first
 */
public record ChangeQuery(
    @Nullable Set<String> partitions,
    Cursor after,
    Hlc upTo,
    long minLsn,
    long maxLsn,
    boolean reverse) {
  public static final ChangeQuery ALL = between(null, Cursor.after(Hlc.MIN), Hlc.MAX);

  public static ChangeQuery between(@Nullable Set<String> partitions, Cursor after, Hlc upTo) {
    return new ChangeQuery(partitions, after, upTo, 0, Long.MAX_VALUE, false);
  }

  /** This query, for no events but those after a cursor and up to a timestamp. */
  public ChangeQuery within(Cursor from, Hlc to) {
    return new ChangeQuery(
        partitions,
        Comparators.max(after, from),
        Comparators.min(upTo, to),
        minLsn,
        maxLsn,
        reverse);
  }

  boolean isEmpty() {
    return after.compareTo(Cursor.after(upTo)) >= 0;
  }

  /** Whether it reads forwards, with no bounds on lsns. */
  public boolean isPlain() {
    return !reverse && minLsn == 0 && maxLsn == Long.MAX_VALUE;
  }
}
