package dev.braid.engine.access;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.capture.StreamState;
import dev.braid.engine.changelog.ChangeQuery;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.names.EventField;
import dev.braid.engine.names.Heading;
import dev.braid.engine.table.KeyFormat.Bound;
import dev.braid.engine.value.Typing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which part of a change log a query reads, and in which order. */
final class LogPlan {
  private static final int PARTITION = EventField.PARTITION.slot();
  private static final int TIME = EventField.TIME.slot();
  private static final int COMMIT = EventField.COMMIT.slot();
  private static final int LSN = EventField.LSN.slot();

  private final List<Column> key;
  private final Restriction restriction;
  private final @Nullable Set<String> partitions;
  private final boolean firstOfEach;
  private Cursor after = Cursor.after(Hlc.MAX);
  private long upTo = 0;
  private long minLsn = Long.MAX_VALUE;
  private long maxLsn = 0;
  private @Nullable SortKey byPartition;
  private boolean reverse;
  private boolean mergesKeys;
  private final int sorted;

  LogPlan(Demand demand, List<Column> key, Heading heading) {
    this.key = key;
    restriction = new Restriction(demand.where(), Set.of(PARTITION, TIME, COMMIT, LSN)::contains);
    restriction.boxes().forEach(this::cover);
    Set<@Nullable Object> ids = restriction.points(PARTITION);
    partitions = ids == null ? null : ImmutableSet.copyOf(Iterables.filter(ids, String.class));
    Evaluator partition = new Evaluator.Slot(PARTITION);
    firstOfEach = demand.where() == null && partition.equals(demand.distinct());
    byPartition = firstOfEach ? new SortKey(partition, false, true) : null;
    sorted = follow(demand.order(), heading);
  }

  int sorted() {
    return sorted;
  }

  /** Widens the bounds to take in a box. */
  private void cover(Map<Integer, Interval> box) {
    long first = Math.max(least(box.get(COMMIT)), Hlc.startOf(least(box.get(TIME))).value());
    long last = Math.min(greatest(box.get(COMMIT)), Hlc.endOf(greatest(box.get(TIME))).value());
    long firstLsn = least(box.get(LSN));
    Cursor start =
        firstLsn == 0
            ? Cursor.after(new Hlc(Math.max(0, first - 1)))
            : Cursor.at(new Hlc(first), firstLsn - 1);
    after = start.compareTo(after) < 0 ? start : after;
    upTo = Math.max(upTo, last);
    minLsn = Math.min(minLsn, firstLsn);
    maxLsn = Math.max(maxLsn, greatest(box.get(LSN)));
  }

  private static long least(@Nullable Interval interval) {
    Bound bound = whole(interval == null ? null : interval.low());
    return bound == null
        ? 0
        : Math.max(0, LongMath.saturatedAdd((Long) bound.value(), bound.inclusive() ? 0 : 1));
  }

  private static long greatest(@Nullable Interval interval) {
    Bound bound = whole(interval == null ? null : interval.high());
    return bound == null
        ? Long.MAX_VALUE
        : LongMath.saturatedSubtract((Long) bound.value(), bound.inclusive() ? 0 : 1);
  }

  /** A bound as a whole number, which for a time is its millisecond. */
  private static @Nullable Bound whole(@Nullable Bound bound) {
    if (bound == null || !(bound.value() instanceof Instant)) {
      return Interval.fitted(bound, Typing.BIGINT);
    }
    Bound time = Interval.fitted(bound, Typing.DATE);
    return time == null
        ? null
        : new Bound(((Instant) time.value()).toEpochMilli(), time.inclusive());
  }

  /**
   * Chooses how to read, and says how many parts of the order that gives. The log is in the order
   * of time, commit and lsn at once, and inside a commit in the order of the key.
   */
  private int follow(List<SortKey> order, Heading heading) {
    int reached = -1;
    int part = 0;
    for (int i = 0; i < order.size(); i++) {
      SortKey next = order.get(i);
      int slot = next.slot();
      if (reached == LSN || (reached == COMMIT && part == key.size())) {
        break;
      } else if (slot == PARTITION && (i == 0 || restriction.isFixed(PARTITION))) {
        byPartition = restriction.isFixed(PARTITION) ? null : next;
        reverse = reached < 0 ? next.descending() : reverse;
      } else if ((slot == TIME || slot == COMMIT || slot == LSN)
          && (reached < 0 || reverse == next.descending())
          && (part == 0 || (slot != TIME && part == key.size()))) {
        reverse = next.descending();
        reached = reached == COMMIT && slot == TIME ? COMMIT : slot;
      } else if ((reached == COMMIT || (reached == TIME && !reverse))
          && part < key.size()
          && slot == EventField.KEY + part
          && next.follows(key.get(part), heading.fields().get(slot), reverse)) {
        mergesKeys = reached == TIME;
        part++;
      } else {
        return i;
      }
    }
    return order.size();
  }

  String describe(TableName cdc) {
    List<String> bounds = new ArrayList<>();
    if (partitions != null) {
      bounds.add(partitions.size() + (partitions.size() == 1 ? " PARTITION" : " PARTITIONS"));
    }
    if (after.timestamp().value() > 0 || upTo < Long.MAX_VALUE) {
      bounds.add("TIME");
    }
    if (minLsn > 0 || maxLsn < Long.MAX_VALUE) {
      bounds.add("LSN");
    }
    String way = bounds.isEmpty() ? "FULL SCAN" : "RANGE SCAN ON " + String.join(" AND ", bounds);
    return (firstOfEach ? "FIRST EVENT OF EACH PARTITION" : way)
        + " OVER "
        + cdc
        + (reverse ? " IN REVERSE" : "");
  }

  /** A read that takes several scans ends them all at one resolved timestamp. */
  Events open(CaptureReader reader) {
    SortKey order = byPartition;
    if (order == null && !mergesKeys) {
      return read(reader, partitions, upTo);
    }
    StreamState state = reader.state();
    long end = Math.min(upTo, state.resolved().value());
    if (order == null) {
      return read(reader, partitions, end);
    }
    List<String> ids =
        new ArrayList<>(
            partitions != null
                ? partitions
                : Lists.transform(state.coverage().partitions(), Partition::id));
    ids.sort(order::compare);
    return Events.concat(
        Iterators.transform(ids.iterator(), id -> read(reader, Set.of(id), end)),
        firstOfEach ? 1 : Long.MAX_VALUE);
  }

  private Events read(CaptureReader reader, @Nullable Set<String> ids, long end) {
    Function<Cursor, Events> from =
        start ->
            Events.scan(reader, new ChangeQuery(ids, start, new Hlc(end), minLsn, maxLsn, reverse));
    return mergesKeys ? new MillisecondMerge(from, after, key) : from.apply(after);
  }
}
