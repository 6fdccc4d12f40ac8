package dev.braid.delivery.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.BinaryLogFileReader;
import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.XidEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.TableName;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import tools.jackson.databind.json.JsonMapper;

/**
 * Tables that are built from a binlog's events, as the Java client decodes them. It is as strict as
 * a replica: rows must have the columns that the DDL gave, and a change must find its row as it was
 * before.
 */
public final class Copy {
  private static final String NAME = "`((?:[^`]|``)+)`";
  private static final Pattern STATEMENT =
      Pattern.compile("(CREATE|ALTER|DROP) TABLE " + NAME + "\\." + NAME + "(.*)", Pattern.DOTALL);
  private static final Pattern COLUMN =
      Pattern.compile("DROP COLUMN " + NAME + "|" + NAME + " [A-Z]");
  private static final int BINARY = 63;

  private record Table(List<String> columns, Map<List<String>, Map<String, String>> rows) {}

  /** Each statement, and each transaction as its changes, such as {@code +ORDERS}. */
  final List<String> log = new CopyOnWriteArrayList<>();

  private final Map<String, Table> tables = new HashMap<>();
  private TableMapEventData map;
  private List<String> transaction;

  static EventDeserializer deserializer() {
    EventDeserializer deserializer = new EventDeserializer();
    deserializer.setCompatibilityMode(
        EventDeserializer.CompatibilityMode.CHAR_AND_BINARY_AS_BYTE_ARRAY,
        EventDeserializer.CompatibilityMode.DATE_AND_TIME_AS_LONG);
    return deserializer;
  }

  static List<Path> files(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("binlog."))
          .sorted()
          .toList();
    }
  }

  static List<Event> events(Path directory) throws IOException {
    List<Event> events = new ArrayList<>();
    for (Path file : files(directory)) {
      try (BinaryLogFileReader reader = new BinaryLogFileReader(file.toFile(), deserializer())) {
        for (Event event = reader.readEvent(); event != null; event = reader.readEvent()) {
          events.add(event);
        }
      }
    }
    return events;
  }

  public static Copy of(Path directory) throws IOException {
    Copy copy = new Copy();
    events(directory).forEach(copy::apply);
    assertThat(copy.transaction).as("a transaction with no end").isNull();
    return copy;
  }

  void apply(Event event) {
    EventData data = event.getData();
    if (data instanceof QueryEventData query) {
      assertThat(transaction).as("a statement inside a transaction").isNull();
      run(query.getSql());
    } else if (data instanceof TableMapEventData tableMap) {
      map = tableMap;
      assertThat(map.getEventMetadata().getColumnNames()).isEqualTo(table().columns);
    } else if (data instanceof WriteRowsEventData rows) {
      rows.getRows().forEach(row -> change("+", null, row));
    } else if (data instanceof UpdateRowsEventData rows) {
      rows.getRows().forEach(row -> change("~", row.getKey(), row.getValue()));
    } else if (data instanceof DeleteRowsEventData rows) {
      rows.getRows().forEach(row -> change("-", row, null));
    } else if (data instanceof XidEventData) {
      log.add(String.join(" ", transaction));
      transaction = null;
    }
  }

  private void run(String sql) {
    Matcher statement = STATEMENT.matcher(sql);
    if (sql.equals("BEGIN")) {
      transaction = new ArrayList<>();
    } else if (statement.matches()) {
      String name = unquoted(statement.group(2)) + "." + unquoted(statement.group(3));
      assertThat(tables.containsKey(name))
          .as("a table for %s", sql)
          .isNotEqualTo(statement.group(1).equals("CREATE"));
      Table table =
          tables.computeIfAbsent(name, unused -> new Table(new ArrayList<>(), new HashMap<>()));
      for (Matcher column = COLUMN.matcher(statement.group(4)); column.find(); ) {
        if (column.group(1) == null) {
          table.columns.add(unquoted(column.group(2)));
        } else {
          assertThat(table.columns.remove(unquoted(column.group(1)))).isTrue();
          table.rows.values().forEach(row -> row.remove(unquoted(column.group(1))));
        }
      }
      if (statement.group(1).equals("DROP")) {
        tables.remove(name);
      }
      log.add(sql);
    } else {
      assertThat(sql).startsWith("CREATE DATABASE IF NOT EXISTS `");
    }
  }

  private static String unquoted(String name) {
    return name.replace("``", "`");
  }

  private Table table() {
    return tables.get(map.getDatabase() + "." + map.getTable());
  }

  private void change(String sign, Serializable[] before, Serializable[] after) {
    transaction.add(sign + map.getTable());
    if (before != null) {
      Map<String, String> row = row(before);
      assertThat(table().rows.remove(key(row))).isEqualTo(row);
    }
    if (after != null) {
      Map<String, String> row = row(after);
      assertThat(table().rows.put(key(row), row)).isNull();
    }
  }

  private List<String> key(Map<String, String> row) {
    return map.getEventMetadata().getSimplePrimaryKeys().stream()
        .map(table().columns::get)
        .map(row::get)
        .toList();
  }

  private Map<String, String> row(Serializable[] cells) {
    Map<String, String> row = new HashMap<>();
    int texts = 0;
    for (int i = 0; i < cells.length; i++) {
      ColumnType type = ColumnType.byCode(map.getColumnTypes()[i] & 0xFF);
      Object value = cells[i];
      if (type == ColumnType.VARCHAR || type == ColumnType.BLOB) {
        boolean binary = map.getEventMetadata().getColumnCharsets().get(texts++) == BINARY;
        value = value == null || binary ? value : new String((byte[]) value, UTF_8);
      }
      if (value != null) {
        row.put(table().columns.get(i), text(value));
      }
    }
    return row;
  }

  private static String text(Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  /** The rows of a table, without their NULLs. */
  public Collection<Map<String, String>> rows(String table) {
    return tables.get(table).rows.values();
  }

  /** Checks that it has just the tables of a database, with their rows. */
  void assertEquals(DataSource database) throws SQLException {
    Map<String, Set<Map<String, String>>> expected = new HashMap<>();
    try (Sql sql = Sql.open(database)) {
      for (TableName table :
          sql.list(
              "SELECT table_schem, table_name FROM system.catalog WHERE table_type = 'u' AND table_name <> 'BRAID_GROUPS'",
              row -> new TableName(Objects.toString(row.getString(1), ""), row.getString(2)))) {
        expected.put(
            table.schema().isEmpty() ? "braid." + table : table.toString(),
            Set.copyOf(sql.list("SELECT * FROM " + table.sql(), Copy::stored)));
      }
    }
    Map<String, Set<Map<String, String>>> copied = new HashMap<>();
    tables.forEach(
        (name, table) ->
            copied.put(
                name,
                table.rows.values().stream().map(Copy::asSelected).collect(Collectors.toSet())));
    assertThat(copied).isEqualTo(expected);
  }

  /** A query names no families, and the empty text of a key is NULL. */
  private static Map<String, String> asSelected(Map<String, String> row) {
    return row.entrySet().stream()
        .filter(cell -> !cell.getValue().isEmpty())
        .collect(
            Collectors.toMap(cell -> cell.getKey().replaceFirst(".*\\.", ""), Map.Entry::getValue));
  }

  private static Map<String, String> stored(ResultSet result) throws SQLException {
    Map<String, String> row = new HashMap<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      Object value = result.getObject(i);
      if (value instanceof Boolean flag) {
        value = flag ? 1 : 0;
      } else if (value instanceof Array array) {
        value = JsonMapper.shared().writeValueAsString(array.getArray());
      } else if (value instanceof Timestamp timestamp) {
        Instant instant = result.getObject(i, Instant.class);
        value =
            instant
                .truncatedTo(ChronoUnit.SECONDS)
                .toString()
                .replace('T', ' ')
                .replace("Z", String.format(Locale.ROOT, ".%09d", timestamp.getNanos()));
      } else if (value instanceof java.util.Date) {
        value = result.getObject(i, Instant.class).toEpochMilli();
      }
      if (value != null) {
        row.put(result.getMetaData().getColumnLabel(i), text(value));
      }
    }
    return row;
  }
}
