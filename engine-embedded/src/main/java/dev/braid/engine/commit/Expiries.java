package dev.braid.engine.commit;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.table.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/** The index of rows by their expiry, and for each table a timestamp before which it is empty. */
public final class Expiries {
  private final Map<Integer, Long> due = new ConcurrentHashMap<>();
  private volatile LongConsumer listener = timestamp -> {};

  public Expiries(Catalog catalog) {
    catalog.tables().stream().filter(Table::hasExpiries).forEach(table -> due.put(table.id(), 0L));
  }

  /** The listener is told each expiry that is a table's first. It must return at once. */
  public void onEarlier(LongConsumer wake) {
    listener = wake;
  }

  static void list(Table table, long expiry, Key key, int rowBytes, Batch batch) {
    batch.put(
        Family.EXPIRY, Layout.expiry(table.id(), expiry, key.bytes), Ints.toByteArray(rowBytes));
  }

  static void unlist(Table table, long expiry, Key key, Batch batch) {
    batch.delete(Family.EXPIRY, Layout.expiry(table.id(), expiry, key.bytes));
  }

  /** Says that a table may have a row with this expiry. */
  void note(Table table, long expiry) {
    if (due.merge(table.id(), expiry, Math::min) == expiry) {
      listener.accept(expiry);
    }
  }

  /** The ids of the tables that may have a row that is expired at a timestamp. */
  List<Integer> dueBy(long now) {
    return List.copyOf(Maps.filterValues(due, first -> first <= now).keySet());
  }

  /** No row expires before this. */
  public long next() {
    return due.values().stream().min(Comparator.naturalOrder()).orElse(StoredRow.NEVER);
  }

  /** Gives and forgets a table's timestamp. The caller must {@link #note} what it leaves. */
  long take(int table) {
    return Objects.requireNonNullElse(due.remove(table), StoredRow.NEVER);
  }
}
