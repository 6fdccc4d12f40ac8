package dev.braid.engine.row;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableSchema;

/**
 * A row as it is stored: a varint schema version, 8 bytes of timestamp, and its cells. If it
 * expires, the timestamp's top bit is set and a varint of the time that it lives follows.
 *
 * @param timestamp of the last commit that wrote it
 * @param expiry the timestamp from which it counts as deleted, which is not before the other
 */
public record StoredRow(long timestamp, long expiry, Image image) {
  public static final long NEVER = Long.MAX_VALUE;

  public static StoredRow decode(byte[] bytes, SchemaHistory history) {
    return decode(bytes, 0, bytes.length, history);
  }

  public static StoredRow decode(byte[] bytes, int start, int end, SchemaHistory history) {
    ByteCursor in = new ByteCursor(bytes, start);
    TableSchema schema = history.version(in.count());
    long marked = in.fixed(Long.BYTES);
    long timestamp = marked & Long.MAX_VALUE;
    long expiry = marked < 0 ? timestamp + in.varint() : NEVER;
    return new StoredRow(timestamp, expiry, new Image(schema, bytes, in.position(), end));
  }

  public boolean expires() {
    return expiry != NEVER;
  }

  /** Whether it is expired for someone who has reached a timestamp, and has seen this row. */
  public boolean isExpiredAt(long now) {
    return expiry <= Math.max(now, timestamp);
  }

  public void writeTo(ByteSink out) {
    out.putVarint(image.schema().version());
    out.putFixed(expires() ? timestamp | Long.MIN_VALUE : timestamp, Long.BYTES);
    if (expires()) {
      out.putVarint(expiry - timestamp);
    }
    image.writeTo(out);
  }
}
