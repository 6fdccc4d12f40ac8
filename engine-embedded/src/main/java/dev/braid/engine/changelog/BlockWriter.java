package dev.braid.engine.changelog;

import static java.util.Objects.requireNonNull;

import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.EventBody;
import dev.braid.core.schema.TableSchema;
import dev.braid.engine.partition.Region;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.table.Table;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes the events of one commit and one table as {@link Block}s, and lists those in the index.
 */
public final class BlockWriter {
  /** With at least 6 bytes to an event, this also keeps their number inside two bytes. */
  private static final int BLOCK_BYTES = 128 << 10;

  private static final byte[] NOTHING = {};

  private final Table table;
  private final Batch batch;
  private final long timestamp;
  private final ByteSink out;
  private final BitSet partitions = new BitSet();
  private long lsn;

  private int count;
  private int countAt;

  /**
   * Starts after the database's last lsn.
   *
   * @param scratch is this writer's until {@link #finish}
   */
  public BlockWriter(Table table, long timestamp, long lastLsn, Batch batch, ByteSink scratch) {
    this.table = table;
    this.batch = batch;
    this.timestamp = timestamp;
    this.lsn = lastLsn;

    this.out = scratch;
  }

  /**
   * Adds the change of a row. {@code after} and {@code changed} are in the table's newest schema.
   */
  public void add(
      Region region,
      Operation operation,
      Origin origin,
      @Nullable StoredRow before,
      @Nullable Image after,
      BitSet changed) {
    if (count == 0) {
      begin();
    }
    TableSchema schema = table.schema();
    out.putVarint(region.number());
    out.putVarint(before == null ? 0 : timestamp - before.timestamp());
    int start = out.beginLength();
    if (before != null && losesColumns(before.image().schema())) {
      before.writeTo(out);
    }
    out.endLength(start, 0);

    Image old = before == null ? null : before.image().in(schema);

    start = out.beginLength();
    EventBody.begin(
        operation, origin, changed, schema.columns().size(), old == null ? 0 : old.length(), out);
    if (old != null) {
      old.writeTo(out);
    }
    if (after != null) {
      after.writeTo(out);
    }
    out.endLength(start, 0);

    if (operation == Operation.TTL_DELETE) {
      out.putVarint(timestamp - requireNonNull(before).expiry());
    }
    if (!region.isWholeTable()) {
      partitions.set(region.number());
    }
    lsn++;
    count++;
    if (out.size() >= BLOCK_BYTES) {
      end();
    }
  }

  /** A snapshot from before the drop still needs such columns. */
  private boolean losesColumns(TableSchema old) {
    return old.version() != table.schema().version()
        && !table.schema().columns().containsAll(old.columns());
  }

  private void begin() {
    out.truncate(0);
    out.putVarint(table.schema().version());

    countAt = out.size();
    out.putFixed(0, Short.BYTES);
  }

  private void end() {
    ByteBuffer.wrap(out.array()).putShort(countAt, (short) count);
    byte[] key = Layout.block(table.id(), timestamp, lsn);
    batch.put(Family.LOG, key, out.toArray());
    for (int number = partitions.nextSetBit(0);
        number >= 0;
        number = partitions.nextSetBit(number + 1)) {
      batch.put(Family.INDEX, Layout.index(number, key), NOTHING);
    }
    partitions.clear();

    count = 0;
  }

  /** Writes the last block, and gives the head that the log has if an event was added. */
  public Head finish() {
    if (count > 0) {
      end();
    }
    return new Head(timestamp, lsn);
  }
}
