package dev.braid.delivery.binlog.event;

import static dev.braid.delivery.binlog.event.MysqlBytes.putInt;
import static dev.braid.delivery.binlog.event.MysqlBytes.putPacked;
import static dev.braid.delivery.binlog.event.MysqlBytes.putTerminated;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One version of a table as MySQL sees it: its names, its table map and its rows. Immutable. */
final class MysqlTable {
  private static final String DEFAULT_DATABASE = "braid";
  private static final int EXACT_BIT_LENGTHS = 1;
  private static final int SIGNEDNESS = 1;
  private static final int COLUMN_CHARSETS = 3;
  private static final int COLUMN_NAMES = 4;
  private static final int PRIMARY_KEY = 8;

  final TableSchema schema;
  final String database;
  final String name;
  final List<MysqlType> types;

  /**
   * It follows from the version alone, so a transaction has the same bytes whenever it is written.
   */
  final int id;

  private final byte[] map;

  MysqlTable(TableSchema schema) {
    this.schema = schema;
    database = databaseOf(schema.table());
    name = schema.table().name();
    types = schema.columns().stream().map(column -> MysqlType.of(column.type())).toList();
    id = Hashing.murmur3_32_fixed().hashLong(schema.since().value()).asInt() >>> 2 | 1 << 30;
    map = map();
  }

  static String databaseOf(TableName table) {
    return table.schema().isEmpty() ? DEFAULT_DATABASE : table.schema();
  }

  Event tableMap(long seconds) {
    Event event = new Event(EventType.TABLE_MAP, seconds, 0);
    event.bytes.put(map);
    return event;
  }

  private byte[] map() {
    ByteSink out = new ByteSink(256);
    putInt(id, 6, out);
    putInt(EXACT_BIT_LENGTHS, 2, out);
    for (String part : List.of(database, name)) {
      out.put(part.getBytes(UTF_8).length);
      putTerminated(part, out);
    }
    putPacked(bytes(types, (type, field) -> field.put(type.code())), out);
    putPacked(bytes(types, MysqlType::writeMetadata), out);
    BitSet nullable = new BitSet();
    for (int place = 0; place < types.size(); place++) {
      nullable.set(place, !schema.columns().get(place).isKey());
    }
    out.put(Arrays.copyOf(nullable.toByteArray(), bitmapBytes()));
    putField(SIGNEDNESS, signedness(), out);
    putField(
        COLUMN_CHARSETS,
        bytes(
            Iterables.filter(types, MysqlType.Chars.class),
            (type, field) -> putPacked(type.collation(), field)),
        out);
    putField(
        COLUMN_NAMES,
        bytes(
            schema.columns(), (column, field) -> putPacked(column.label().getBytes(UTF_8), field)),
        out);
    putField(
        PRIMARY_KEY,
        bytes(
            schema.keyColumns(),
            (column, field) -> putPacked(schema.columns().indexOf(column), field)),
        out);
    return out.toArray();
  }

  /** A bit for each number, highest first. */
  private byte[] signedness() {
    List<MysqlType> numbers =
        types.stream()
            .filter(type -> type instanceof MysqlType.Numeric || type instanceof MysqlType.Decimal)
            .toList();
    byte[] bits = new byte[(numbers.size() + 7) / 8];
    for (int i = 0; i < numbers.size(); i++) {
      if (numbers.get(i) instanceof MysqlType.Numeric number && number.unsigned()) {
        bits[i / 8] |= (byte) (0x80 >> i % 8);
      }
    }
    return bits;
  }

  private static <T> byte[] bytes(Iterable<T> items, BiConsumer<T, ByteSink> writer) {
    ByteSink out = new ByteSink(64);
    items.forEach(item -> writer.accept(item, out));
    return out.toArray();
  }

  private static void putField(int field, byte[] content, ByteSink out) {
    if (content.length > 0) {
      out.put(field);
      putPacked(content, out);
    }
  }

  int bitmapBytes() {
    return (types.size() + 7) / 8;
  }

  /**
   * Appends a row, given its {@link Cells}.
   *
   * @param onUnfit is told why a value does not fit, which becomes NULL unless it throws
   */
  void writeRow(ByteCursor cells, ByteSink out, BiConsumer<Column, String> onUnfit) {
    int nulls = out.size();
    for (int i = bitmapBytes(); i > 0; i--) {
      out.put(0);
    }
    for (int place = 0; place < types.size(); place++) {
      Column column = schema.columns().get(place);
      Object value = Cells.read(column.type(), cells);
      try {
        if (value != null || column.isKey()) {
          writeValue(types.get(place), value, out);
          continue;
        }
      } catch (IllegalArgumentException e) {
        onUnfit.accept(column, String.valueOf(e.getMessage()));
      }
      out.array()[nulls + place / 8] |= (byte) (1 << place % 8);
    }
  }

  /**
   * MySQL has no NULL in a key. In Braid the empty text is NULL, so it can stand for nothing else.
   */
  private static void writeValue(MysqlType type, @Nullable Object value, ByteSink out) {
    if (value != null) {
      type.write(value, out);
    } else if (type instanceof MysqlType.Chars chars) {
      chars.writeEmpty(out);
    } else {
      throw new IllegalArgumentException("NULL in a key, which MySQL does not allow");
    }
  }
}
