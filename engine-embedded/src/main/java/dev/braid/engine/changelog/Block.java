package dev.braid.engine.changelog;

import dev.braid.core.Operation;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.event.EventBody;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableSchema;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Layout;

/**
 * Reads a block: some events of one commit and one table, with consecutive lsns.
 *
 * <pre>
 * schema version   varint
 *
 * events           2 bytes, and then for each:
 *   partition      varint, its number
 *   age            varint: the time since the row's previous commit; 0 if there was no row
 *   original       varint length and a {@link StoredRow}: the old row, if it has a column that is dropped by now
 *   body           varint length and an {@link EventBody}
 *   overdue        only for a TTL_DELETE, a varint: the time since the row expired
 * </pre>
 */
final class Block {
  private final ByteCursor in;
  final byte[] bytes;
  final long timestamp;
  final long lastLsn;
  final int version;

  final int count;

  // The event that next() stands on.
  long lsn;
  int partition;
  private long age;

  private int original;
  private int originalLength;
  int body;
  int bodyLength;

  Block(Entries log) {
    bytes = log.value();
    timestamp = Layout.timestamp(log.key());
    lastLsn = Layout.lsn(log.key());
    in = new ByteCursor(bytes, 0);
    version = in.count();

    count = (int) in.fixed(Short.BYTES);
    lsn = lastLsn - count;
  }

  boolean next() {
    if (lsn == lastLsn) {
      return false;
    }
    lsn++;
    partition = in.count();
    age = in.varint();
    originalLength = in.count();
    original = in.position();
    in.skip(originalLength);
    bodyLength = in.count();
    body = in.position();
    in.skip(bodyLength);
    if (EventBody.operation(bytes[body]) == Operation.TTL_DELETE) {
      var unusedOverdue = in.varint();
    }
    return true;
  }

  /** Whether this event is the first to change a row that was there at a timestamp before it. */
  boolean isFirstChangeSince(long then) {
    return age != 0 && timestamp - age <= then;
  }

  /** The row before this event, with all columns that it had when it was written. */
  Image before(SchemaHistory history) {
    if (originalLength > 0) {
      return StoredRow.decode(bytes, original, original + originalLength, history).image();
    }
    TableSchema schema = history.version(version);
    ByteCursor image =
        new ByteCursor(bytes, body + 1 + EventBody.changedLength(schema.columns().size()));
    int length = image.count();
    return new Image(schema, bytes, image.position(), image.position() + length);
  }
}
