package dev.braid.engine.changelog;

import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.Cdc;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.timeline.Step;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The logs of the tables that are captured. */
public final class ChangeLogs {
  private record Entry(Hlc since, ChangeLog log) {}

  private final Map<Integer, Entry> byTable = new ConcurrentHashMap<>();

  public ChangeLogs(Store store, Catalog catalog) {
    catalog
        .cdcs()
        .forEach(
            cdc ->
                byTable.put(
                    cdc.tableId(), new Entry(cdc.created(), ChangeLog.load(store, cdc.tableId()))));
  }

  /** Null if the table's changes are not captured. */
  public @Nullable ChangeLog find(Table table) {
    Entry entry = byTable.get(table.id());
    return entry == null ? null : entry.log();
  }

  /** The log behind a CDC object, which must not have been dropped. */
  public ChangeLog of(Cdc cdc) {
    Entry entry = byTable.get(cdc.tableId());
    if (entry == null || !entry.since().equals(cdc.created())) {
      throw ErrorCode.TABLE_UNDEFINED.exception(
          "The CDC object "
              + cdc.name()
              + " was dropped while it was in use. Create it and try again.");
    }
    return entry.log();
  }

  public void start(Cdc cdc, Step step) {
    step.whenDurable(
        () -> byTable.put(cdc.tableId(), new Entry(cdc.created(), new ChangeLog(cdc.tableId()))));
  }

  /** Deletes a table's events, and all that is known of them. */
  public void discard(Table table, Step step) {
    step.batch().deletePrefix(Family.LOG, Layout.table(table.id()));
    step.batch().deletePrefix(Family.INDEX, Layout.table(table.id()));
    step.batch().deletePrefix(Family.META, Layout.meta(table.id(), Layout.Section.EVICTION));
    step.batch().deletePrefix(Family.META, Layout.meta(table.id(), Layout.Section.HOLD));
    step.whenDurable(() -> byTable.remove(table.id()));
  }
}
