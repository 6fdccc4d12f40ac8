package dev.braid.engine.changelog;

import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** How far a snapshot has come. Its {@link #toString} is the text to resume from. Immutable. */
public final class SnapshotCursor {
  private static final int FORMAT = 1;
  private static final int HEADER = 1 + 3 * Long.BYTES + Integer.BYTES;

  final Hlc asOf;

  /** The tables with lower ids have been read. */
  final int table;

  /** Its log has been searched up to here. */
  final Cursor log;

  /** The table has been read up to this salted key. No row has the empty one. */
  final byte[] key;

  SnapshotCursor(Hlc asOf, int table, Cursor log, byte[] key) {
    this.table = table;
    this.asOf = asOf;
    this.log = log;
    this.key = key;
  }

  /** The point before a table's first row. */
  static SnapshotCursor before(int table, Hlc asOf) {
    return new SnapshotCursor(asOf, table, Cursor.after(asOf), new byte[0]);
  }

  /** The empty text stands for the start. */
  public static SnapshotCursor parse(String text, Hlc asOf) {
    if (text.isEmpty()) {
      return before(0, asOf);
    }
    ByteBuffer in;
    try {
      in = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
    } catch (IllegalArgumentException e) {
      throw foreign(e);
    }
    if (in.remaining() < HEADER) {
      throw foreign(null);
    }
    int format = Byte.toUnsignedInt(in.get());
    if (format > FORMAT) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The snapshot cursor has format "
              + format
              + ", and this release reads format "
              + FORMAT
              + ". Use a newer release, or start the snapshot again.");
    }
    long began = in.getLong();
    int table = in.getInt();
    Cursor log = Cursor.at(new Hlc(in.getLong()), in.getLong());
    if (format != FORMAT || began != asOf.value() || log.compareTo(Cursor.after(asOf)) < 0) {
      throw foreign(null);
    }
    return new SnapshotCursor(asOf, table, log, Arrays.copyOfRange(in.array(), HEADER, in.limit()));
  }

  private static EngineException foreign(@Nullable Throwable cause) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "The cursor is not one of a snapshot at this timestamp. Pass both as they were given, or start the snapshot again.",
        cause);
  }

  @Override
  public String toString() {
    ByteBuffer out = ByteBuffer.allocate(HEADER + key.length);
    out.put((byte) FORMAT)
        .putLong(asOf.value())
        .putInt(table)
        .putLong(log.timestamp().value())
        .putLong(log.sequence())
        .put(key);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(out.array());
  }
}
