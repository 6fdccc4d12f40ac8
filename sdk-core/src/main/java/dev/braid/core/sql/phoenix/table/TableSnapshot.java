package dev.braid.core.sql.phoenix.table;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.sql.phoenix.bookmark.StateText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's rows in key order, as they are while it is read. A row may be newer than the
 * snapshot's timestamp, but then its changes follow with higher versions, so a copy converges.
 */
public final class TableSnapshot {
  /** Keeps the first row quick. */
  private static final int FIRST_PAGE = 256 << 10;

  /** Sizes a query. The page ends by weight. */
  private static final int TYPICAL_WEIGHT = 256;

  private TableSnapshot() {}

  public static Page read(Sql sql, TableSchema schema, EventDecoder decoder, Read read)
      throws SQLException {
    Cursor after = read.after();
    List<Column> keyColumns = schema.keyColumns();
    List<KeyFilter> ranges =
        after.state().isEmpty()
            ? List.of(KeyFilter.NONE)
            : KeyFilter.after(keyColumns, key(after.state(), keyColumns), false);
    String order =
        keyColumns.stream()
            .map(column -> column.sql() + (column.descending() ? " DESC" : "") + " NULLS FIRST")
            .collect(Collectors.joining(", "));
    int room = after.state().isEmpty() ? Math.min(read.maxBytes(), FIRST_PAGE) : read.maxBytes();
    int limit = room / TYPICAL_WEIGHT + 1;
    List<PackedEvent> events = new ArrayList<>();
    IntFunction<Cursor> cursors =
        index ->
            new Cursor(
                after.timestamp(), after.sequence(), after.phase(), state(events.get(index)));

    for (KeyFilter range : ranges) {
      String query =
          "SELECT "
              + EventDecoder.select(schema.columns())
              + " FROM "
              + schema.table().sql()
              + range.sql().replaceFirst(" AND", " WHERE")
              + " ORDER BY "
              + order
              + " LIMIT "
              + limit;
      try (PreparedStatement statement = sql.prepare(query, range.values().toArray());
          ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          PackedEvent event =
              decoder.packRow(
                  EventDecoder.values(schema.columns(), rows, 1), after.timestamp().value());
          events.add(event);
          room -= event.weight();
          if (room <= 0 || events.size() == limit) {
            return new Page(events, cursors, cursors.apply(events.size() - 1), false, List.of(), 0);
          }
        }
      }
    }
    return new Page(events, cursors, after.ended(), true, List.of(), 0);
  }

  private static String state(PackedEvent event) {
    List<@Nullable Object> key = KeyFilter.keyOf(event);
    return StateText.write(
        out ->
            event
                .schema()
                .keyColumns()
                .forEach(column -> Cells.write(column.type(), key.get(column.keyPosition()), out)));
  }

  private static List<@Nullable Object> key(String state, List<Column> keyColumns) {
    List<@Nullable Object> key = new ArrayList<>();
    return StateText.read(
        state,
        in -> {
          // Phoenix can add a key column, which is NULL in the rows from before.
          keyColumns.forEach(
              column ->
                  key.add(
                      in.position() < in.array().length ? Cells.read(column.type(), in) : null));
          return key;
        });
  }
}
