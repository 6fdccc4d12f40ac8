package dev.braid.core.event;

import dev.braid.core.Row;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.type.JavaForms;
import dev.braid.core.type.ValueException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row that points into {@link Cells}. */
final class PackedRow implements Row {
  private final EventShape shape;
  private final byte[] bytes;
  private final int offset;
  private volatile int @Nullable [] offsets;

  PackedRow(EventShape shape, byte[] bytes, int offset) {
    this.shape = shape;
    this.bytes = bytes;
    this.offset = offset;
  }

  /** A copy in which all other cells are absent. */
  PackedRow only(IntPredicate cells) {
    ByteSink out = new ByteSink(shape.types.length + 24);
    ByteCursor in = new ByteCursor(bytes, offset);
    for (int cell = 0; cell < shape.types.length; cell++) {
      int start = in.position();
      Cells.skip(in);
      if (cells.test(cell)) {
        out.put(bytes, start, in.position() - start);
      } else {
        out.put(Cells.ABSENT);
      }
    }
    return new PackedRow(shape, out.array(), 0);
  }

  @Override
  public List<Column> columns() {
    return IntStream.range(0, shape.types.length)
        .filter(this::holds)
        .mapToObj(shape.schema.columns()::get)
        .toList();
  }

  @Override
  public boolean has(String column) {
    int cell = shape.schema.indexOf(column);
    return cell >= 0 && holds(cell);
  }

  @Override
  public @Nullable Object get(String column) {
    int cell = cell(column);
    return cell < 0 ? null : value(cell);
  }

  @Override
  @SuppressWarnings("unchecked") // Class.cast would refuse long.class.
  public <T> @Nullable T get(String column, Class<T> type) {
    int cell = cell(column);
    Object value = cell < 0 ? null : value(cell);
    if (value == null || type.isInstance(value)) {
      return (T) value;
    }
    try {
      return (T) JavaForms.converter(shape.types[cell], type).apply(value);
    } catch (ValueException e) {
      throw new IllegalArgumentException("Column " + column + ": " + e.getMessage(), e);
    }
  }

  @Override
  public <T extends Record> T as(Class<T> type) {
    return type.cast(shape.binder(type).bind(bytes, offset));
  }

  @Override
  public Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int cell = 0; cell < shape.types.length; cell++) {
      if (holds(cell)) {
        values.put(label(cell), value(cell));
      }
    }
    return values;
  }

  private int cell(String column) {
    int cell = shape.schema.indexOf(column);
    if (cell < 0 && !shape.schema.everHas(column)) {
      throw new IllegalArgumentException(
          "There is no column " + column + " in " + shape.schema + ".");
    }
    return cell;
  }

  private boolean holds(int cell) {
    return bytes[offsets()[cell]] != Cells.ABSENT;
  }

  private String label(int cell) {
    return shape.schema.columns().get(cell).label();
  }

  private @Nullable Object value(int cell) {
    return Cells.read(shape.types[cell], new ByteCursor(bytes, offsets()[cell]));
  }

  private int[] offsets() {
    int[] known = offsets;
    if (known == null) {
      known = Cells.offsets(bytes, offset, shape.types.length);
      offsets = known;
    }
    return known;
  }

  /** The first cell from this one on that the row holds, or the number of cells. */
  private int nextHeld(int cell) {
    while (cell < shape.types.length && !holds(cell)) {
      cell++;
    }
    return cell;
  }

  /** Compares cells and not positions, as the rows may have different schema versions. */
  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof PackedRow that)) {
      return false;
    }
    int mine = nextHeld(0);
    int theirs = that.nextHeld(0);
    while (mine < shape.types.length && theirs < that.shape.types.length) {
      if (!label(mine).equals(that.label(theirs))
          || !Objects.deepEquals(comparable(mine), that.comparable(theirs))) {
        return false;
      }
      mine = nextHeld(mine + 1);
      theirs = that.nextHeld(theirs + 1);
    }
    return mine == shape.types.length && theirs == that.shape.types.length;
  }

  private @Nullable Object comparable(int cell) {
    Object value = value(cell);
    return value instanceof List<?> items ? items.toArray() : value;
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (int cell = nextHeld(0); cell < shape.types.length; cell = nextHeld(cell + 1)) {
      hash = 0x01000193 * hash + Arrays.deepHashCode(new Object[] {comparable(cell)});
    }
    return hash;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (int cell = nextHeld(0); cell < shape.types.length; cell = nextHeld(cell + 1)) {
      Object value = value(cell);
      text.add(label(cell) + "=" + (value == null ? "null" : shape.types[cell].format(value)));
    }
    return text.toString();
  }
}
