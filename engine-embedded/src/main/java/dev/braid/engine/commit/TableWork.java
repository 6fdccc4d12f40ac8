package dev.braid.engine.commit;

import dev.braid.core.schema.TableSchema;
import dev.braid.engine.row.Image;
import dev.braid.engine.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a transaction has read and written in one table. */
final class TableWork {
  final Table table;
  final NavigableMap<Key, Write> writes = new TreeMap<>();
  final Reads reads = new Reads();

  /** Oldest first. */
  final List<RowScan> openScans = new ArrayList<>();

  TableWork(Table table) {
    this.table = table;
  }

  /**
   * What is pending for a row once a patch, or with null a delete, is added to what was pending.
   */
  Write next(Key key, @Nullable Write old, @Nullable Image patch, long sequence) {
    long readAt = reads.firstReadOf(key);
    for (RowScan scan : openScans) {
      readAt = Math.min(readAt, scan.readOf(key));
    }
    if (old == null) {
      return new Write(patch, patch == null, readAt, sequence, null);
    }
    Image merged = patch;
    Image under = old.patch();
    if (patch != null && under != null) {
      TableSchema newer =
          patch.schema().version() >= under.schema().version() ? patch.schema() : under.schema();
      merged = patch.in(newer).over(under.in(newer));
    }
    Write kept =
        openScans.isEmpty() ? null : old.asOf(openScans.get(openScans.size() - 1).sequence());
    return new Write(merged, patch == null || old.replaces(), readAt, sequence, kept);
  }
}
