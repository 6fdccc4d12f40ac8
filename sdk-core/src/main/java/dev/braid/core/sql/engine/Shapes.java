package dev.braid.core.sql.engine;

import static java.util.Objects.requireNonNull;

import dev.braid.core.Scope;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Every version of a stream's table, from SYSTEM.CDC_SCHEMA. Immutable. */
record Shapes(SchemaHistory history, Map<Integer, EventShape> byVersion) {
  private record Entry(int version, long since, Column column) {}

  static Shapes read(Sql sql, StreamName stream, Set<Scope> scopes) throws SQLException {
    List<Entry> entries =
        sql.list(
            "SELECT SCHEMA_VERSION, SINCE_TIMESTAMP, COLUMN_ID, COLUMN_FAMILY, COLUMN_NAME, DATA_TYPE, KEY_POSITION,"
                + " DESCENDING FROM SYSTEM.CDC_SCHEMA WHERE STREAM_NAME = ? ORDER BY SCHEMA_VERSION, ORDINAL_POSITION",
            row ->
                new Entry(
                    row.getInt(1),
                    row.getLong(2),
                    new Column(
                        row.getInt(3),
                        Objects.toString(row.getString(4), ""),
                        row.getString(5),
                        DataType.parse(row.getString(6)),
                        row.getInt(7),
                        row.getBoolean(8))),
            stream.identity());
    if (entries.isEmpty()) {
      throw stream.replaced();
    }
    SchemaHistory history =
        new SchemaHistory(
            entries.stream()
                .collect(Collectors.groupingBy(Entry::version, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(
                    version ->
                        new TableSchema(
                            stream.table(),
                            version.get(0).version(),
                            new Hlc(version.get(0).since()),
                            version.stream().map(Entry::column).toList()))
                .toList());
    return new Shapes(
        history,
        history.versions().stream()
            .collect(
                Collectors.toUnmodifiableMap(
                    TableSchema::version, schema -> new EventShape(schema, scopes))));
  }

  /** The event whose schema version and packed body a row has, from an index on. */
  PackedEvent event(ResultSet row, int first, String partition, long timestamp, long lsn)
      throws SQLException {
    EventShape shape = requireNonNull(byVersion.get(row.getInt(first)));
    byte[] body = row.getBytes(first + 1);
    return new PackedEvent(shape, partition, timestamp, lsn, body, 0, body.length);
  }
}
