package dev.braid.engine.changelog;

import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.EventBody;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.time.Hlc;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Keys;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Table;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows as of a timestamp T, each once, as inserts in the schema of that time. The store
 * keeps no old versions: a row that has changed since T is found in the log, as the before image of
 * its first change. With the cursor's key K and log point L, and one view of the store:
 *
 * <ol>
 *   <li>Search the log from L to its end for first changes of rows after K.
 *   <li>Read the table after K, and take the rows that are unchanged since T.
 * </ol>
 *
 * K passes a row only when the log has been searched to the end of the same view. So a row that had
 * changed by then came from the log, and a later change finds it behind K.
 *
 * <p>A row that has expired counts until its TTL_DELETE, so that every later event finds the row
 * that it changes.
 */
final class TableSnapshot {
  private final Table table;
  private final EventShape shape;
  private final Hlc asOf;
  private final Entries blocks;
  private final Entries rows;
  private final BitSet present = new BitSet();
  private final ByteSink body = new ByteSink(256);
  private Cursor logPoint;
  private byte[] key;
  private @Nullable Block block;
  private boolean inTable;

  TableSnapshot(View view, Table table, EventShape shape, SnapshotCursor from) {
    this.table = table;
    this.shape = shape;
    this.asOf = from.asOf;
    this.logPoint = from.log;
    this.key = from.key;
    blocks = ChangeLog.blocksAfter(view, table.id(), logPoint, Hlc.MAX);
    rows =
        view.entries(
            Family.ROWS, Layout.row(table.id(), Keys.after(key)), Layout.table(table.id() + 1));
    block = blocks.first() ? new Block(blocks) : null;
  }

  /** The next row, or null after the last. */
  @Nullable PackedEvent next() {
    Image row = nextInLog();
    if (row == null) {
      row = nextInTable();
    }
    return row == null ? null : insertOf(row.in(shape.schema()));
  }

  private @Nullable Image nextInLog() {
    for (; block != null; block = blocks.next() ? new Block(blocks) : null) {
      while (block.next()) {
        if (block.isFirstChangeSince(asOf.value())
            && !logPoint.covers(block.timestamp, block.lsn)) {
          Image row = block.before(table.history());
          if (Arrays.compareUnsigned(table.keys().salted(table.keys().encode(row.keyValues())), key)
              > 0) {
            logPoint = Cursor.at(new Hlc(block.timestamp), block.lsn);
            return row;
          }
        }
      }
      logPoint = Cursor.at(new Hlc(block.timestamp), block.lastLsn);
    }
    return null;
  }

  private @Nullable Image nextInTable() {
    while (inTable ? rows.next() : rows.first()) {
      inTable = true;
      StoredRow row = StoredRow.decode(rows.value(), table.history());
      if (row.timestamp() <= asOf.value()) {
        key = Layout.saltedKey(rows.key());
        return row.image();
      }
    }
    return null;
  }

  private PackedEvent insertOf(Image row) {
    present.clear();
    row.markPresent(present);
    body.truncate(0);
    EventBody.begin(
        Operation.INSERT, Origin.SNAPSHOT, present, shape.schema().columns().size(), 0, body);
    row.writeTo(body);
    return new PackedEvent(
        shape, Partition.SNAPSHOT, asOf.value(), 0, body.toArray(), 0, body.size());
  }

  /** The point just after the last row returned. */
  SnapshotCursor cursor() {
    return new SnapshotCursor(asOf, table.id(), logPoint, key);
  }
}
