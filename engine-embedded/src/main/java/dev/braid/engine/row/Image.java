package dev.braid.engine.row;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A row's {@link Cells} in one version of its schema. Nothing here decodes a value. Immutable. */
public final class Image {
  private final TableSchema schema;
  private final byte[] bytes;
  private final int start;
  private final int end;

  public Image(TableSchema schema, byte[] bytes, int start, int end) {
    this.schema = schema;
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  /** The cells that were written to a sink, which can be used again. */
  public static Image of(TableSchema schema, ByteSink cells) {
    return new Image(schema, cells.toArray(), 0, cells.size());
  }

  public TableSchema schema() {
    return schema;
  }

  public int length() {
    return end - start;
  }

  public void writeTo(ByteSink out) {
    out.put(bytes, start, length());
  }

  /**
   * This row in another version. Columns are matched by id, and those that this one lacks are
   * absent.
   */
  public Image in(TableSchema target) {
    if (target.version() == schema.version()) {
      return this;
    }
    int[] cells = offsets();
    ByteSink out = new ByteSink(length() + target.columns().size());
    // Ids rise along the columns of every version.
    int source = 0;
    for (Column column : target.columns()) {
      while (source < cells.length - 1 && schema.columns().get(source).id() < column.id()) {
        source++;
      }
      if (source < cells.length - 1 && schema.columns().get(source).id() == column.id()) {
        out.put(bytes, cells[source], cells[source + 1] - cells[source]);
      } else {
        out.put(Cells.ABSENT);
      }
    }
    return new Image(target, out.array(), 0, out.size());
  }

  /** This row, with its absent cells taken from another of the same version. */
  public Image over(Image base) {
    if (isComplete()) {
      return this;
    }
    ByteSink out = new ByteSink(length() + base.length());
    ByteCursor mine = new ByteCursor(bytes, start);
    ByteCursor theirs = new ByteCursor(base.bytes, base.start);
    while (mine.position() < end) {
      boolean absent = bytes[mine.position()] == Cells.ABSENT;
      ByteCursor chosen = absent ? theirs : mine;
      int from = chosen.position();
      Cells.skip(mine);
      Cells.skip(theirs);
      out.put(chosen.array(), from, chosen.position() - from);
    }
    return of(schema, out);
  }

  private boolean isComplete() {
    for (ByteCursor in = new ByteCursor(bytes, start); in.position() < end; Cells.skip(in)) {
      if (bytes[in.position()] == Cells.ABSENT) {
        return false;
      }
    }
    return true;
  }

  /** This row with a cell set to a coerced value. */
  public Image with(int column, @Nullable Object value) {
    return replacing(column, out -> Cells.write(schema.columns().get(column).type(), value, out));
  }

  /** This row with a cell absent. */
  public Image without(int column) {
    return replacing(column, out -> out.put(Cells.ABSENT));
  }

  private Image replacing(int column, Consumer<ByteSink> cell) {
    int[] cells = offsets();
    ByteSink out = new ByteSink(length() + 16);
    out.put(bytes, start, cells[column] - start);
    cell.accept(out);
    out.put(bytes, cells[column + 1], end - cells[column + 1]);
    return new Image(schema, out.array(), 0, out.size());
  }

  /** The places of the cells that are not absent. */
  public BitSet present() {
    BitSet present = new BitSet();
    markPresent(present);
    return present;
  }

  /** Sets the bit of each cell that is not absent. */
  public void markPresent(BitSet columns) {
    ByteCursor in = new ByteCursor(bytes, start);
    for (int column = 0; in.position() < end; column++, Cells.skip(in)) {
      if (bytes[in.position()] != Cells.ABSENT) {
        columns.set(column);
      }
    }
  }

  /** The values of the key columns, in key order. */
  public List<@Nullable Object> keyValues() {
    int[] cells = offsets();
    List<@Nullable Object> values = new ArrayList<>();
    for (Column part : schema.keyColumns()) {
      values.add(value(schema.columns().indexOf(part), cells));
    }
    return values;
  }

  int[] offsets() {
    return Cells.offsets(bytes, start, schema.columns().size());
  }

  @Nullable Object value(int column, int[] offsets) {
    return Cells.read(schema.columns().get(column).type(), new ByteCursor(bytes, offsets[column]));
  }
}
