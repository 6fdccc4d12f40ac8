package dev.braid.engine.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.timeline.Step;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known in memory of one table's log. It changes only as the effect of a durable write. */
public final class ChangeLog {
  private final int table;
  private final Map<Integer, Eviction> evictedByPartition = new ConcurrentHashMap<>();
  private final Map<String, Hold> holds = new ConcurrentSkipListMap<>();
  private volatile Head head = Head.NONE;
  private volatile @Nullable Eviction evicted;

  ChangeLog(int table) {
    this.table = table;
  }

  static ChangeLog load(Store store, int table) {
    ChangeLog log = new ChangeLog(table);
    store.readRecords(
        Layout.meta(table, Layout.Section.EVICTION),
        in ->
            log.evictedByPartition.put(
                in.count(), new Eviction(new Hlc(in.varint()), in.varint(), in.varint())));
    store.readRecords(
        Layout.meta(table, Layout.Section.HOLD),
        in -> {
          Hold hold = new Hold(in.text(), new Hlc(in.varint()), Instant.ofEpochMilli(in.varint()));
          log.holds.put(hold.holder(), hold);
        });
    Eviction evicted = sum(null, log.evictedByPartition.values());
    log.evicted = evicted;
    try (View view = store.view()) {
      Entries blocks = log.blocksAfter(view, log.retainedAfter(Cursor.after(Hlc.MIN)), Hlc.MAX);
      if (blocks.last()) {
        Block block = new Block(blocks);
        log.head = new Head(block.timestamp, block.lastLsn, block.eventsBefore + block.count);
      } else if (evicted != null) {
        log.head = new Head(evicted.timestamp().value(), evicted.lsn(), evicted.count());
      }
    }
    return log;
  }

  private static @Nullable Eviction sum(@Nullable Eviction earlier, Collection<Eviction> parts) {
    return Stream.concat(Stream.ofNullable(earlier), parts.stream())
        .sorted(Comparator.comparingLong(Eviction::lsn))
        .reduce(Eviction::then)
        .orElse(null);
  }

  int table() {
    return table;
  }

  public Head head() {
    return head;
  }

  /** Whether any event is retained. */
  public boolean hasEvents() {
    Eviction gone = evicted;
    return head.count() > (gone == null ? 0 : gone.count());
  }

  public void head(Head newest) {
    head = newest;
  }

  /**
   * The key before which no block has an event after a cursor. A complete cursor's lsn overflows to
   * after all.
   */
  byte[] keyAfter(Cursor cursor) {
    return Layout.block(
        table, Math.max(0, cursor.timestamp().value()), Math.max(-1, cursor.sequence()) + 1);
  }

  /** The blocks with events after a cursor and up to a timestamp that is not before it. */
  Entries blocksAfter(View view, Cursor cursor, Hlc upTo) {
    return view.entries(Family.LOG, keyAfter(cursor), Layout.block(table, upTo.value() + 1, 0));
  }

  /** A cursor, or if that is earlier the point before the oldest retained event. */
  public Cursor retainedAfter(Cursor cursor) {
    Eviction gone = evicted;
    return gone != null && gone.isAfter(cursor) ? Cursor.at(gone.timestamp(), gone.lsn()) : cursor;
  }

  @Nullable Eviction evicted() {
    return evicted;
  }

  Map<Integer, Eviction> evictedByPartition() {
    return evictedByPartition;
  }

  /** Counts a removal, given for each partition. */
  void evict(Map<Integer, Eviction> removed, Step step) {
    Map<Integer, Eviction> totals = new HashMap<>();
    removed.forEach(
        (partition, more) -> {
          Eviction earlier = evictedByPartition.get(partition);
          Eviction total = earlier == null ? more : earlier.then(more);
          totals.put(partition, total);
          ByteSink out = new ByteSink(32);
          out.putVarint(partition);
          out.putVarint(total.timestamp().value());
          out.putVarint(total.lsn());
          out.putVarint(total.count());
          step.batch()
              .put(
                  Family.META,
                  Layout.meta(table, Layout.Section.EVICTION, partition),
                  out.toArray());
        });
    // Readers look at the table's figure first, so the partitions' must not be behind it.
    step.whenDurable(
        () -> {
          evictedByPartition.putAll(totals);
          evicted = sum(evicted, removed.values());
        });
  }

  /** By holder. */
  public List<Hold> holds() {
    return List.copyOf(holds.values());
  }

  public void hold(Hold hold, Step step) {
    ByteSink out = new ByteSink(64);
    out.putText(hold.holder());
    out.putVarint(hold.after().value());
    out.putVarint(hold.seenAt().toEpochMilli());
    step.batch().put(Family.META, holdKey(hold.holder()), out.toArray());
    step.whenDurable(() -> holds.put(hold.holder(), hold));
  }

  public void release(String holder, Step step) {
    if (holds.containsKey(holder)) {
      step.batch().delete(Family.META, holdKey(holder));
      step.whenDurable(() -> holds.remove(holder));
    }
  }

  private byte[] holdKey(String holder) {
    return Layout.meta(table, Layout.Section.HOLD, holder.getBytes(UTF_8));
  }
}
