package dev.braid.engine.commit;

import com.google.common.collect.Range;
import com.google.common.primitives.Ints;
import dev.braid.core.time.Hlc;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Rework;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Timeline;

/**
 * The commits that the database makes itself. Keys are found without holding up writers, and each
 * row is looked at again in the commit that changes it, so a concurrent write is never undone.
 */
public final class RowUpkeep {
  /**
   * A search for the next expiry ends this far ahead, as it may have many deleted entries to pass.
   */
  private static final long LOOKAHEAD_MILLIS = 60_000;

  private final Store store;
  private final Timeline timeline;
  private final Committer committer;
  private final Expiries expiries;

  public RowUpkeep(Store store, Timeline timeline, Committer committer, Expiries expiries) {
    this.store = store;
    this.timeline = timeline;
    this.committer = committer;
    this.expiries = expiries;
  }

  /** Removes the expired rows of every table. With none due, it touches no disk. */
  public synchronized void expire() {
    for (int id : expiries.dueBy(timeline.present())) {
      Table table = timeline.catalog().findTable(id);
      if (table == null) {
        expiries.take(id);
      } else {
        expire(table);
      }
    }
  }

  public synchronized void expire(Table table) {
    long next = expiries.take(table.id());
    long now = timeline.present();
    try {
      if (next <= now) {
        next = expireBetween(table, next, now);
      }
    } finally {
      if (next != StoredRow.NEVER) {
        expiries.note(table, next);
      }
    }
  }

  /** Gives a timestamp before which no other row expires. */
  private long expireBetween(Table table, long from, long now) {
    long horizon = Hlc.startOf(new Hlc(now).epochMilli() + LOOKAHEAD_MILLIS).value();
    KeyBatch batch = new KeyBatch(keys -> committer.commit(group -> group.expire(table, keys)));
    try (View view = store.view()) {
      Entries entries =
          view.entries(
              Family.EXPIRY,
              Layout.expiry(table.id(), from, new byte[0]),
              Layout.expiry(table.id(), horizon, new byte[0]));
      boolean more = entries.first();
      for (; more && Layout.expiry(entries.key()) <= now; more = entries.next()) {
        batch.add(new Key(Layout.expiringKey(entries.key())), Ints.fromByteArray(entries.value()));
      }
      batch.flush();
      return more ? Layout.expiry(entries.key()) : horizon;
    }
  }

  /**
   * Takes every row through the table's {@link Rework}. Rows that are written from now on go
   * through it in their own commits.
   */
  public void rework(Table table) {
    KeyBatch batch =
        new KeyBatch(
            keys -> {
              committer.commit(group -> group.rework(table, keys));
              if (table.rework() instanceof Rework.Backfill backfill) {
                backfill.requireSound();
              }
            });
    Range<Key> all = Range.atLeast(new Key(new byte[0]));
    try (View view = store.view()) {
      CommittedRows rows = new CommittedRows(view, table, all, false);
      rows.enter(all);
      for (Key key = rows.peek(); key != null; key = rows.peek()) {
        batch.add(key, rows.take().length);
      }
      batch.flush();
    }
  }
}
