package dev.braid.core.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.Row;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event that points into an {@link EventBody}. The array must never change. */
public final class PackedEvent implements ChangeEvent {
  /** About what this object and a reference to it take on the heap. */
  private static final int OVERHEAD = 64;

  private final EventShape shape;
  private final String partitionId;
  private final long timestamp;
  private final long lsn;
  private final byte[] bytes;
  private final int offset;
  private final int length;

  public PackedEvent(
      EventShape shape,
      String partitionId,
      long timestamp,
      long lsn,
      byte[] bytes,
      int offset,
      int length) {
    this.shape = shape;
    this.partitionId = partitionId;
    this.timestamp = timestamp;
    this.lsn = lsn;
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
  }

  public EventShape shape() {
    return shape;
  }

  /**
   * The bytes of heap that holding this event costs, if its neighbours in the array are held too.
   */
  public int weight() {
    return length + OVERHEAD;
  }

  public static long weight(List<PackedEvent> events) {
    long weight = 0;
    for (PackedEvent event : events) {
      weight += event.weight();
    }
    return weight;
  }

  /** This event in an array of its own, so that holding it does not hold its neighbours. */
  public PackedEvent detach() {
    return length == bytes.length ? this : copy();
  }

  /** This event, marked as late. */
  public PackedEvent late() {
    PackedEvent late = copy();
    late.bytes[0] |= (byte) EventBody.LATE;
    return late;
  }

  private PackedEvent copy() {
    return new PackedEvent(
        shape,
        partitionId,
        timestamp,
        lsn,
        Arrays.copyOfRange(bytes, offset, offset + length),
        0,
        length);
  }

  /** How many bytes {@link #writeBody} appends. */
  public int bodyLength() {
    return length;
  }

  /** A copy of the body. */
  public byte[] body() {
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  public void writeBody(ByteSink out) {
    out.put(bytes, offset, length);
  }

  /** Equal for all changes of a row, and seldom for two rows. */
  public long keyHash() {
    long hash = shape.schema.table().hashCode();
    ByteCursor in = new ByteCursor(bytes, anyImage());
    for (int cell = 0, left = shape.keyCells.length; left > 0; cell++) {
      int start = in.position();
      Cells.skip(in);
      if (shape.schema.columns().get(cell).isKey()) {
        left--;
        for (int i = start; i < in.position(); i++) {
          hash = (Long.rotateLeft(hash, 23) ^ bytes[i]) * 0x9E3779B97F4A7C15L;
        }
      }
    }
    return hash;
  }

  @Override
  public TableSchema schema() {
    return shape.schema;
  }

  @Override
  public Operation operation() {
    return EventBody.operation(bytes[offset]);
  }

  @Override
  public Origin origin() {
    return EventBody.origin(bytes[offset]);
  }

  @Override
  public boolean isLate() {
    return (bytes[offset] & EventBody.LATE) != 0;
  }

  @Override
  public Row key() {
    return keyRow();
  }

  private PackedRow keyRow() {
    return new PackedRow(shape, bytes, anyImage())
        .only(cell -> shape.schema.columns().get(cell).isKey());
  }

  @Override
  public @Nullable Row before() {
    return shape.pre ? row(beforeCells()) : null;
  }

  @Override
  public @Nullable Row after() {
    return shape.post ? afterImage() : null;
  }

  @Override
  public @Nullable Row changed() {
    PackedRow after = shape.change ? afterImage() : null;
    return after == null
        ? null
        : after.only(cell -> isChanged(cell) && !shape.schema.columns().get(cell).isKey());
  }

  /** Whether the change wrote the column with this place. */
  public boolean isChanged(int cell) {
    return (bytes[offset + 1 + cell / 8] >> (cell % 8) & 1) != 0;
  }

  /** The {@link Cells} before the change, whatever the scopes; null if there was no row. */
  public @Nullable ByteCursor beforeCells() {
    ByteCursor in = images();
    return in.count() > 0 ? in : null;
  }

  /** The {@link Cells} after the change, whatever the scopes; null if the row is gone. */
  public @Nullable ByteCursor afterCells() {
    ByteCursor in = images();
    in.skip(in.count());
    return in.position() == offset + length ? null : in;
  }

  /** The value of one part of the key. */
  public @Nullable Object keyPart(int part) {
    return Cells.read(shape.types[shape.keyCells[part]], keyCell(part));
  }

  ByteCursor keyCell(int part) {
    ByteCursor in = new ByteCursor(bytes, anyImage());
    for (int cell = 0; cell < shape.keyCells[part]; cell++) {
      Cells.skip(in);
    }
    return in;
  }

  private @Nullable PackedRow afterImage() {
    return row(afterCells());
  }

  private @Nullable PackedRow row(@Nullable ByteCursor cells) {
    return cells == null ? null : new PackedRow(shape, bytes, cells.position());
  }

  /** Where the first image starts: the before image, or with none the after image. */
  private int anyImage() {
    ByteCursor in = images();
    in.count();
    return in.position();
  }

  private ByteCursor images() {
    return new ByteCursor(bytes, offset + 1 + EventBody.changedLength(shape.types.length));
  }

  @Override
  public Hlc timestamp() {
    return new Hlc(timestamp);
  }

  @Override
  public long version() {
    return timestamp;
  }

  @Override
  public long lsn() {
    return lsn;
  }

  /**
   * The point after this event, which is complete if the following one is of another commit or
   * none.
   */
  public Cursor cursorBefore(@Nullable PackedEvent following) {
    return following != null && following.timestamp == timestamp
        ? Cursor.at(timestamp(), lsn)
        : Cursor.after(timestamp());
  }

  @Override
  public String partitionId() {
    return partitionId;
  }

  @Override
  public String id() {
    ByteSink id = new ByteSink(64);
    writeId(new ByteSink(64), id);
    return new String(id.array(), 0, id.size(), UTF_8);
  }

  /**
   * A row changes at most once at a timestamp, so the timestamp and the row name the change.
   *
   * @param row is overwritten
   */
  void writeId(ByteSink row, ByteSink out) {
    row.truncate(0);
    row.put(shape.tableName);
    row.put(origin() == Origin.SNAPSHOT ? 1 : 0);
    for (int part = 0; part < shape.keyCells.length; part++) {
      ByteCursor in = keyCell(part);
      int start = in.position();
      Cells.skip(in);
      row.put(bytes, start, in.position() - start);
    }
    byte[] hash = Hashing.murmur3_128().hashBytes(row.array(), 0, row.size()).asBytes();
    out.putHex(timestamp);
    out.put('-');
    out.putHex(ByteCursor.signed(hash, 0, Long.BYTES));
    out.putHex(ByteCursor.signed(hash, Long.BYTES, Long.BYTES));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PackedEvent that
        && timestamp == that.timestamp
        && id().equals(that.id());
  }

  @Override
  public int hashCode() {
    return Long.hashCode(timestamp * 31 + keyHash());
  }

  /** Holds no values, so that an event can be logged. */
  @Override
  public String toString() {
    return operation()
        + " on "
        + table()
        + " at "
        + timestamp().toInstant()
        + " (id "
        + id()
        + ")"
        + (lsn() == 0 ? "" : " with lsn " + lsn());
  }
}
