package dev.braid.engine.row;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableSchema;

/**
 * A row as it is stored: a varint schema version, 8 bytes of timestamp, and its cells.
 *
 * @param timestamp of the last commit that wrote it
 */
public record StoredRow(long timestamp, Image image) {
  public static StoredRow decode(byte[] bytes, SchemaHistory history) {
    return decode(bytes, 0, bytes.length, history);
  }

  public static StoredRow decode(byte[] bytes, int start, int end, SchemaHistory history) {
    ByteCursor in = new ByteCursor(bytes, start);
    TableSchema schema = history.version(in.count());
    long timestamp = in.fixed(Long.BYTES);
    return new StoredRow(timestamp, new Image(schema, bytes, in.position(), end));
  }

  public void writeTo(ByteSink out) {
    out.putVarint(image.schema().version());
    out.putFixed(timestamp, Long.BYTES);
    image.writeTo(out);
  }
}
