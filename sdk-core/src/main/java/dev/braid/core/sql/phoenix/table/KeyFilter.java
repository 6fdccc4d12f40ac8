package dev.braid.core.sql.phoenix.table;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Row;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.Column;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A condition on key columns, in forms that Phoenix answers rightly and by seeking. It compares row
 * values wrongly when a part is DESC, scans for an OR, and finds no event by equality on a whole
 * key.
 *
 * @param sql empty, or terms that each start with AND
 */
public record KeyFilter(String sql, List<Object> values) {
  public static final KeyFilter NONE = new KeyFilter("", List.of());

  public static List<@Nullable Object> keyOf(ChangeEvent event) {
    List<@Nullable Object> key = new ArrayList<>();
    Row row = event.key();
    event.schema().keyColumns().forEach(column -> key.add(row.get(column.name())));
    return key;
  }

  /**
   * Ranges that together hold the keys after one, in the order of storage, where NULL comes first
   * in either direction. For (a, b) they are {@code a = ? AND b > ?} and then {@code a > ?}.
   */
  public static List<KeyFilter> after(
      List<Column> columns, List<@Nullable Object> key, boolean inclusive) {
    List<KeyFilter> ranges = new ArrayList<>();
    KeyFilter prefix = NONE;
    for (Column column : columns) {
      Object value = key.get(column.keyPosition());
      boolean orEqual = inclusive && column.keyPosition() == columns.size() - 1;
      if (value == null) {
        ranges.add(0, orEqual ? prefix : prefix.and(column, "IS NOT NULL"));
        prefix = prefix.and(column, "IS NULL");
      } else {
        ranges.add(
            0, prefix.and(column, (column.descending() ? "<" : ">") + (orEqual ? "=" : ""), value));
        prefix = prefix.and(column, "=", value);
      }
    }
    return ranges;
  }

  /** A range of the first key column that holds the rows of these events, and maybe others. */
  public static KeyFilter around(List<PackedEvent> events) {
    Column first = events.get(0).schema().keyColumns().get(0);
    List<Object> values =
        events.stream()
            .map(event -> event.key().get(first.name()))
            .filter(Objects::nonNull)
            .toList();
    // Phoenix can drop the last byte of a binary key when it reads it.
    if (values.size() < events.size()
        || first.type().javaClass() == byte[].class
        || first.type().array()) {
      return NONE;
    }
    Object least = Collections.min(values, first.type()::compare);
    Object greatest = Collections.max(values, first.type()::compare);
    KeyFilter from = NONE.and(first, ">=", least);
    return first.type().compare(least, greatest) == 0 ? from : from.and(first, "<=", greatest);
  }

  private KeyFilter and(Column column, String test) {
    return new KeyFilter(sql + " AND " + column.sql() + " " + test, values);
  }

  private KeyFilter and(Column column, String operator, Object value) {
    if (value instanceof List<?> elements) {
      // An array has no portable parameter, so it is built from its elements.
      String list = Sql.placeholders(elements.size()).replace('(', '[').replace(')', ']');
      return new KeyFilter(
          and(column, operator + " ARRAY" + list).sql(),
          Stream.concat(values.stream(), elements.stream()).toList());
    }
    boolean nanos = column.type().jdbcType() == Types.TIMESTAMP;
    Object parameter = nanos ? java.sql.Timestamp.from((Instant) value) : value;
    return new KeyFilter(
        and(column, operator + " ?").sql(),
        Stream.concat(values.stream(), Stream.of(parameter)).toList());
  }
}
