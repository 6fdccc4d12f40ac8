package dev.braid.engine.system;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.braid.core.Scope;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.type.DataType;
import dev.braid.engine.access.CdcSource;
import dev.braid.engine.database.Database;
import dev.braid.engine.names.Heading;
import dev.braid.engine.syntax.ExprText;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.Table;
import dev.braid.engine.table.TableProperties;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * SYSTEM.CATALOG: a row for each table, CDC object and CDC index, and one for each column of a
 * table or CDC object. Its codes are Phoenix's.
 */
final class CatalogTable {
  static final SystemTable TABLE =
      new SystemTable(
          "CATALOG",
          5,
          """
          TENANT_ID VARCHAR, TABLE_SCHEM VARCHAR, TABLE_NAME VARCHAR, COLUMN_NAME VARCHAR,
          COLUMN_FAMILY VARCHAR, TABLE_TYPE CHAR(1), DATA_TABLE_NAME VARCHAR, COLUMN_COUNT INTEGER,
          SALT_BUCKETS INTEGER, DEFAULT_COLUMN_FAMILY VARCHAR, IMMUTABLE_ROWS BOOLEAN,
          UPDATE_CACHE_FREQUENCY BIGINT, ENCODING_SCHEME TINYINT, CDC_INCLUDE VARCHAR,
          PROPERTIES VARCHAR, DATA_TYPE INTEGER, TYPE_NAME VARCHAR, COLUMN_SIZE INTEGER,
          DECIMAL_DIGITS INTEGER, NULLABLE INTEGER, ORDINAL_POSITION INTEGER, KEY_SEQ SMALLINT,
          SORT_ORDER INTEGER, COLUMN_DEF VARCHAR, INDEX_STATE CHAR(1), INDEX_TYPE TINYINT""",
          CatalogTable::rows);

  private CatalogTable() {}

  private static List<@Nullable Object[]> rows(
      Database database, BiPredicate<String, String> wanted) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (Table table : database.catalog().tables()) {
      List<Column> columns = table.schema().columns();
      Map<String, @Nullable Object> header = header(table.name(), "u", table.properties().all());
      header.put("COLUMN_COUNT", columns.size());
      rows.add(header);
      for (int i = 0; wanted.test("TABLE_NAME", table.name().name()) && i < columns.size(); i++) {
        rows.add(column(table, columns.get(i), i + 1));
      }
      Cdc cdc = table.cdc();
      if (cdc != null) {
        Map<String, @Nullable Object> object = header(cdc.name(), "c", cdc.properties());
        object.put(
            "CDC_INCLUDE",
            Stream.of(Scope.CHANGE, Scope.PRE, Scope.POST)
                .filter(cdc.include()::contains)
                .map(Scope::name)
                .collect(Collectors.joining(",")));
        object.put("COLUMN_COUNT", table.schema().keyColumns().size() + 1);
        Map<String, @Nullable Object> index =
            header(
                new TableName(cdc.name().schema(), "PHOENIX_CDC_INDEX_" + cdc.name().name()),
                "i",
                cdc.properties());
        index.put("INDEX_STATE", "a");
        index.put("INDEX_TYPE", 3);
        for (Map<String, @Nullable Object> row : List.of(object, index)) {
          row.put("DATA_TABLE_NAME", table.name().name());
          rows.add(row);
        }
        rows.addAll(cdcColumns(cdc, table));
      }
    }
    return Lists.transform(
        rows, row -> TABLE.columns().stream().map(column -> row.get(column.name())).toArray());
  }

  private static List<Map<String, @Nullable Object>> cdcColumns(Cdc cdc, Table table) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (Column part : table.schema().keyColumns()) {
      Map<String, @Nullable Object> row = column(table, part, rows.size() + 1);
      row.putAll(named(cdc.name()));
      rows.add(row);
    }
    Map<String, @Nullable Object> json = named(cdc.name());
    json.put("COLUMN_NAME", CdcSource.JSON_COLUMN);
    json.put("COLUMN_FAMILY", Heading.defaultFamily(Map.of()));
    json.put("DATA_TYPE", Types.VARCHAR);
    json.put("TYPE_NAME", "VARCHAR");
    json.put("NULLABLE", 1);
    json.put("ORDINAL_POSITION", rows.size() + 1);
    rows.add(json);
    return rows;
  }

  private static Map<String, @Nullable Object> named(TableName name) {
    Map<String, @Nullable Object> row = new HashMap<>();
    row.put("TABLE_SCHEM", name.schema());
    row.put("TABLE_NAME", name.name());
    return row;
  }

  private static Map<String, @Nullable Object> header(
      TableName name, String type, Map<String, String> properties) {
    Map<String, @Nullable Object> row = named(name);
    String frequency = properties.getOrDefault("UPDATE_CACHE_FREQUENCY", "ALWAYS");
    row.put("TABLE_TYPE", type);
    row.put(
        "SALT_BUCKETS",
        Longs.tryParse(Strings.nullToEmpty(properties.get(TableProperties.SALT_BUCKETS))));
    row.put("DEFAULT_COLUMN_FAMILY", properties.get(Heading.DEFAULT_FAMILY));
    row.put("IMMUTABLE_ROWS", Boolean.parseBoolean(properties.get("IMMUTABLE_ROWS")));
    row.put(
        "UPDATE_CACHE_FREQUENCY",
        frequency.equals("NEVER") ? Long.MAX_VALUE : numberOrZero(frequency));
    row.put("ENCODING_SCHEME", numberOrZero(properties.getOrDefault("COLUMN_ENCODED_BYTES", "2")));
    row.put(
        "PROPERTIES",
        new TreeMap<>(properties)
            .entrySet().stream().map(Object::toString).collect(Collectors.joining(", ")));
    return row;
  }

  private static long numberOrZero(String text) {
    return Objects.requireNonNullElse(Longs.tryParse(text), 0L);
  }

  private static Map<String, @Nullable Object> column(Table table, Column column, int ordinal) {
    Map<String, @Nullable Object> row = named(table.name());
    DataType type = column.type();
    Object defaultValue = table.defaultValue(column);
    row.put("COLUMN_NAME", column.name());
    row.put(
        "COLUMN_FAMILY",
        column.isKey() || !column.family().isEmpty()
            ? column.family()
            : Heading.defaultFamily(table.properties().all()));
    row.put("DATA_TYPE", type.jdbcType());
    row.put("TYPE_NAME", type.toString());
    row.put("COLUMN_SIZE", type.size() == DataType.UNSET ? null : type.size());
    row.put("DECIMAL_DIGITS", type.scale() == DataType.UNSET ? null : type.scale());
    row.put("NULLABLE", table.field(column).nullable() ? 1 : 0);
    row.put("ORDINAL_POSITION", ordinal);
    row.put("KEY_SEQ", column.isKey() ? column.keyPosition() + 1 : null);
    row.put("SORT_ORDER", column.descending() ? 1 : 2);
    row.put("COLUMN_DEF", defaultValue == null ? null : ExprText.literal(defaultValue));
    return row;
  }
}
