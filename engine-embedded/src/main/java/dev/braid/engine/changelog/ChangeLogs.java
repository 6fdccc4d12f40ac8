package dev.braid.engine.changelog;

import dev.braid.core.lineage.Cursor;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The logs of the tables that are captured. */
public final class ChangeLogs {
  /** Up to this many tables are asked one by one whether they have news. */
  private static final int FEW = 8;

  private final Map<Integer, ChangeLog> byTable = new ConcurrentHashMap<>();

  /** Under its own monitor, by the lsns of their heads, so that idle ones need not be visited. */
  private final NavigableMap<Long, ChangeLog> byRecency = new TreeMap<>();

  public ChangeLogs(Store store, Catalog catalog) {
    for (Table table : catalog.storedTables()) {
      if (!catalog.capturesOf(table).isEmpty()) {
        ChangeLog log = ChangeLog.load(store, table.id());
        byTable.put(table.id(), log);
        advance(log, log.head);
      }
    }
  }

  /** Null if the table's changes are not captured. */
  public @Nullable ChangeLog find(Table table) {
    return byTable.get(table.id());
  }

  public void advance(ChangeLog log, Head head) {
    synchronized (byRecency) {
      byRecency.remove(log.head.lsn());
      log.head = head;
      if (head.lsn() > 0) {
        byRecency.put(head.lsn(), log);
      }
    }
  }

  /** The covered tables that have had an event after a cursor, with at least this lsn. */
  public List<Table> changedAfter(Coverage coverage, Cursor cursor, long minLsn) {
    List<Table> changed = new ArrayList<>();
    if (coverage.tables().size() <= FEW) {
      for (Table table : coverage.tables()) {
        ChangeLog log = find(table);
        if (log != null && log.head.isAfter(cursor) && log.head.lsn() >= minLsn) {
          changed.add(table);
        }
      }
      return changed;
    }
    synchronized (byRecency) {
      for (ChangeLog log : byRecency.tailMap(minLsn, true).descendingMap().values()) {
        if (!log.head.isAfter(cursor)) {
          break;
        }
        Table table = coverage.find(log.table);
        if (table != null) {
          changed.add(table);
        }
      }
    }
    return changed;
  }

  public void start(Table table, Step step) {
    step.whenDurable(() -> byTable.put(table.id(), new ChangeLog(table.id())));
  }

  /** Deletes a table's events, and all that is known of them. */
  public void discard(ChangeLog log, Step step) {
    step.batch().deletePrefix(Family.LOG, Layout.table(log.table));
    step.batch().deletePrefix(Family.INDEX, Layout.table(log.table));
    step.batch().delete(Family.META, Layout.meta(log.table, Layout.Section.REMOVED));
    step.whenDurable(
        () -> {
          byTable.remove(log.table);
          advance(log, Head.NONE);
        });
  }
}
