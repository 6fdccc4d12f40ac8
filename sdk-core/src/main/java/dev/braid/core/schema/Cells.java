package dev.braid.core.schema;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a row: one cell for each column of its schema, key columns included, in column
 * order. A cell is a varint and a value. 0 means that the column was never written, 1 that it is
 * NULL, and n + 2 that n bytes follow.
 */
public final class Cells {
  public static final int ABSENT = 0;
  public static final int NULL = 1;
  private static final int LENGTH_BIAS = 2;

  private Cells() {}

  /** Appends a cell for a coerced value. */
  public static void write(DataType type, @Nullable Object value, ByteSink out) {
    if (value == null) {
      out.put(NULL);
    } else {
      int start = out.beginLength();
      type.write(value, out);
      out.endLength(start, LENGTH_BIAS);
    }
  }

  /** Reads the next cell, which is null if absent or NULL. */
  public static @Nullable Object read(DataType type, ByteCursor in) {
    int length = in.count() - LENGTH_BIAS;
    if (length < 0) {
      return null;
    }
    in.skip(length);
    return type.read(in.array(), in.position() - length, length);
  }

  /** Writes the next cell as JSON, which is null if it is absent or NULL. */
  public static void writeJson(DataType type, ByteCursor in, JsonBuffer out) {
    int length = in.count() - LENGTH_BIAS;
    if (length < 0) {
      out.putNull();
    } else {
      type.writeJson(in.array(), in.position(), length, out);
      in.skip(length);
    }
  }

  /** Whether the cell at an offset is absent or NULL. */
  public static boolean isNull(byte[] bytes, int offset) {
    return bytes[offset] == ABSENT || bytes[offset] == NULL;
  }

  public static void skip(ByteCursor in) {
    in.skip(Math.max(0, in.count() - LENGTH_BIAS));
  }

  /** Where each of a row's cells starts, and then where the row ends. */
  public static int[] offsets(byte[] bytes, int offset, int columns) {
    int[] offsets = new int[columns + 1];
    ByteCursor in = new ByteCursor(bytes, offset);
    for (int i = 0; i < columns; i++) {
      offsets[i] = in.position();
      skip(in);
    }
    offsets[columns] = in.position();
    return offsets;
  }
}
