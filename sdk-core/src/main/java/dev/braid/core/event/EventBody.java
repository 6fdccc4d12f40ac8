package dev.braid.core.event;

import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import java.util.BitSet;

/**
 * The bytes of an event, apart from its timestamp, number, partition and schema:
 *
 * <pre>
 * flags    1 byte: operation (bits 0-1), origin (bits 2-3), late (bit 4)
 * changed  a bit for each column of the schema, lowest bit first
 * before   a varint length and that many bytes of {@link Cells}; length 0 if there was no row
 * after    the rest, as cells; nothing if the row is gone
 * </pre>
 *
 * At least one image is there, and holds at least the key.
 */
public final class EventBody {
  static final int LATE = 1 << 4;
  private static final Operation[] OPERATIONS = Operation.values();
  private static final Origin[] ORIGINS = Origin.values();

  private EventBody() {}

  /** Appends all that comes before the images' cells, which the caller appends next. */
  @SuppressWarnings("EnumOrdinal") // The order of both enums is part of the format.
  public static void begin(
      Operation operation,
      Origin origin,
      BitSet changed,
      int columns,
      int beforeLength,
      ByteSink out) {
    out.put(operation.ordinal() | origin.ordinal() << 2);
    int start = out.size();
    for (int i = 0; i < changedLength(columns); i++) {
      out.put(0);
    }
    for (int i = changed.nextSetBit(0); i >= 0; i = changed.nextSetBit(i + 1)) {
      out.array()[start + i / 8] |= (byte) (1 << (i % 8));
    }
    out.putVarint(beforeLength);
  }

  /** How many bytes the changed bits take. */
  public static int changedLength(int columns) {
    return (columns + 7) / 8;
  }

  public static Operation operation(byte flags) {
    return OPERATIONS[flags & 3];
  }

  static Origin origin(byte flags) {
    return ORIGINS[flags >> 2 & 3];
  }
}
