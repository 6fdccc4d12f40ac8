package dev.braid.core.sql.phoenix.table;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.event.EventShape;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.sql.phoenix.survey.CatalogRows;
import dev.braid.core.sql.phoenix.survey.ChangeIndex;
import dev.braid.core.sql.phoenix.survey.StreamStatus;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import dev.braid.core.type.ImageDialect;
import dev.braid.core.type.SqlType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a stream's table, from SYSTEM.CATALOG. Phoenix builds every image, however old, from
 * the columns that the table has when it is read.
 */
public final class Catalog {
  private static final int DESCENDING = 1;

  private final StreamName stream;
  private final Set<Scope> scopes;
  private final @Nullable ZoneId givenZone;
  private final Map<String, Integer> columnIds = new HashMap<>();
  private final List<TableSchema> versions = new ArrayList<>();
  private volatile @Nullable EventShape shape;

  /** Null until a column needs it. */
  private volatile @Nullable ZoneId zone;

  public Catalog(StreamName stream, Set<Scope> scopes, @Nullable ZoneId givenZone) {
    this.stream = stream;
    this.scopes = Set.copyOf(scopes);
    this.givenZone = givenZone;
  }

  /** The shape that was last seen. */
  public EventShape known(Sql sql) throws SQLException {
    EventShape known = shape;
    return known != null ? known : current(sql);
  }

  public EventDecoder decoder(EventShape of) {
    return new EventDecoder(of, new ImageDialect(Objects.requireNonNullElse(zone, ZoneOffset.UTC)));
  }

  /** The shape now, which is the same object for as long as the columns are. */
  public synchronized EventShape current(Sql sql) throws SQLException {
    TableName table = stream.table();
    String query =
        "SELECT COLUMN_NAME, COLUMN_FAMILY, DATA_TYPE, COLUMN_SIZE, DECIMAL_DIGITS, KEY_SEQ, SORT_ORDER,"
            + " COLUMN_QUALIFIER, ORDINAL_POSITION, DEFAULT_COLUMN_FAMILY, TABLE_SEQ_NUM, "
            + ChangeIndex.TIME
            + CatalogRows.of(table);
    SortedMap<Integer, Column> columns = new TreeMap<>();
    String defaultFamily = "0";
    int version = 0;
    long since = 0;
    try (PreparedStatement statement = sql.prepare(query, CatalogRows.parameters(table));
        ResultSet rows = statement.executeQuery()) {
      // The table's own row has neither a column nor a family, so it comes first.
      while (rows.next()) {
        if (rows.getString(1) == null && rows.getString(2) == null) {
          defaultFamily = Objects.toString(rows.getString(10), defaultFamily);
          version = rows.getInt(11) + 1;
          since = rows.getLong(12);
        } else if (rows.getString(1) != null && rows.getObject(3) != null) {
          columns.put(rows.getInt(9), column(rows, defaultFamily));
        }
      }
    }
    if (columns.isEmpty()) {
      throw stream.replaced();
    }
    if (zone == null
        && columns.values().stream()
            .anyMatch(column -> !column.isKey() && column.type().base() == SqlType.TIMESTAMP)) {
      zone = ServerZone.find(sql, givenZone, StreamStatus.read(sql, stream).now());
    }
    EventShape known = shape;
    if (known == null || !known.schema().columns().equals(List.copyOf(columns.values()))) {
      versions.add(
          new TableSchema(table, version, Hlc.startOf(since), List.copyOf(columns.values())));
      known = new EventShape(new SchemaHistory(versions).latest(), scopes);
      shape = known;
    }
    return known;
  }

  private Column column(ResultSet row, String defaultFamily) throws SQLException {
    String name = row.getString(1);
    String family = Objects.toString(row.getString(2), "");
    DataType type = type(name, row.getInt(3), bound(row, 4), bound(row, 5));
    String identity = List.of(family, name, type, Arrays.toString(row.getBytes(8))).toString();
    columnIds.putIfAbsent(identity, columnIds.size());
    return new Column(
        requireNonNull(columnIds.get(identity)),
        family.equals(defaultFamily) ? "" : family,
        name,
        type,
        row.getInt(6) - 1,
        family.isEmpty() && row.getInt(7) == DESCENDING);
  }

  private static int bound(ResultSet row, int index) throws SQLException {
    return row.getObject(index) == null ? DataType.UNSET : row.getInt(index);
  }

  private DataType type(String column, int code, int size, int scale) {
    return TypeNumbers.type(code, size, scale)
        .orElseThrow(
            () ->
                new BraidException(
                    "Column "
                        + column
                        + " of "
                        + stream.table()
                        + " has a type (number "
                        + code
                        + ") that Braid does not know. Use a newer Braid."));
  }
}
