package dev.braid.engine.changelog;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.timeline.Step;

/** What is known in memory of one table's log. It changes only as the effect of a durable write. */
public final class ChangeLog {
  final int table;
  volatile Head head = Head.NONE;

  private volatile Cursor removed = Cursor.after(Hlc.MIN);

  ChangeLog(int table) {
    this.table = table;
  }

  static ChangeLog load(Store store, int table) {
    ChangeLog log = new ChangeLog(table);
    store.readRecords(
        Layout.meta(table, Layout.Section.REMOVED), in -> log.removed = Cursor.read(in));
    try (View view = store.view()) {
      Entries blocks = blocksAfter(view, table, log.removed, Hlc.MAX);
      if (blocks.last()) {
        log.head = new Head(Layout.timestamp(blocks.key()), Layout.lsn(blocks.key()));
      }
    }
    return log;
  }

  public Head head() {
    return head;
  }

  /** The point just after the newest event that was deleted. */
  public Cursor removed() {
    return removed;
  }

  public boolean hasRemovedAfter(Cursor cursor) {
    return removed.compareTo(cursor) > 0;
  }

  public boolean mayHaveEventsUpTo(Hlc timestamp) {
    return head.isAfter(removed) && removed.timestamp().compareTo(timestamp) < 0;
  }

  /** Notes that a step deletes all events up to a point. */
  public void removeUpTo(Cursor point, Step step) {
    ByteSink out = new ByteSink(32);
    point.write(out);
    step.batch().put(Family.META, Layout.meta(table, Layout.Section.REMOVED), out.toArray());
    step.whenDurable(() -> removed = point);
  }

  /**
   * The key before which no block has an event after a cursor. A complete cursor's lsn overflows to
   * after all.
   */
  static byte[] keyAfter(int table, Cursor cursor) {
    return Layout.block(
        table, Math.max(0, cursor.timestamp().value()), Math.max(-1, cursor.sequence()) + 1);
  }

  /** The blocks with events after a cursor and up to a timestamp that is not before it. */
  static Entries blocksAfter(View view, int table, Cursor cursor, Hlc upTo) {
    return view.entries(
        Family.LOG, keyAfter(table, cursor), Layout.block(table, upTo.value() + 1, 0));
  }
}
