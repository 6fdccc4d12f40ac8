package dev.braid.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.ChangeEvent;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A database with one row of the values and names that are most easily spoiled on the way. While it
 * is open, the JVM has a Turkish locale and a time zone of the caller's choice.
 */
public final class OddValues implements AutoCloseable {
  /** With no dot, which to Phoenix would end a schema. */
  public static final String TABLE = "my \"kısa\" t";

  public static final String STREAM = "\"Odd ı.s/+%\"";
  public static final String CDC = "\"Odd ı 'cdc'\"";

  /** A column that is never written. */
  public static final String ABSENT = "absent";

  public static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** A column, with its value as Java has it, and as text in JSON and in a binlog. */
  public record Cell(String name, String type, Object value, String json, String binlog) {
    Cell(String name, String type, Object value, String digits) {
      this(name, type, value, digits, digits);
    }
  }

  private static final String TEXT = "👩‍👩‍👧 \"q\" 'q' \\n\ndata: x\r\n\r\t\u2028 İıiI\0 ";
  private static final String DIGITS = "-1234567890123456789012345678.0123456789";

  /** The instant's digits name a local time that New York skipped. */
  public static final List<Cell> CELLS =
      List.of(
          new Cell("id", "BIGINT PRIMARY KEY", (1L << 53) + 1, "9007199254740993"),
          new Cell("wide number", "DECIMAL(38,10)", new BigDecimal(DIGITS), DIGITS),
          new Cell("ışık", "DECIMAL", new BigDecimal("9".repeat(38)), "9".repeat(38)),
          new Cell("İ", "DOUBLE", 0.1 + 0.2, "0.30000000000000004"),
          new Cell(
              "at.time",
              "TIMESTAMP",
              Instant.parse("2024-03-10T02:30:00.123456789Z"),
              "\"2024-03-10T02:30:00.123456789Z\"",
              "2024-03-10 02:30:00.123456789"),
          new Cell(
              "`bytes`",
              "VARBINARY",
              new byte[] {0, -1, '\n', -61, 0},
              "\"AP8KwwA=\"",
              "00ff0ac300"),
          new Cell("say \"hi\" 'x'", "VARCHAR", TEXT, JSON.writeValueAsString(TEXT), TEXT),
          new Cell("TITLE", "varchar", null, "null", null));

  public final TestDatabase db;
  private final TimeZone zone = TimeZone.getDefault();
  private final Locale locale = Locale.getDefault();

  /** For {@code @MethodSource}: far behind with summer time, at an odd offset, and a day ahead. */
  public static Stream<String> zones() {
    return Stream.of("America/New_York", "Asia/Kathmandu", "Pacific/Kiritimati");
  }

  public OddValues(String zone) {
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(zone)));
    Locale.setDefault(Locale.forLanguageTag("tr-TR"));
    db = new TestDatabase();
    db.run(
        "create table "
            + quoted(TABLE)
            + " ("
            + each(cell -> sql(cell) + " " + cell.type)
            + ", "
            + quoted(ABSENT)
            + " integer)",
        "create change stream " + STREAM + " on " + quoted(TABLE),
        "create cdc " + CDC + " on " + quoted(TABLE));
  }

  public static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A name that needs no quotes is typed in lower case, for the engine to raise. */
  private static String sql(Cell cell) {
    return cell.name.matches("[A-Z]+") ? cell.name.toLowerCase(Locale.ROOT) : quoted(cell.name);
  }

  private static String each(Function<Cell, String> text) {
    return CELLS.stream().map(text).collect(Collectors.joining(", "));
  }

  /** With a parameter for each cell. */
  public static String insert() {
    return "insert into "
        + quoted(TABLE)
        + " ("
        + each(OddValues::sql)
        + ") values ("
        + each(cell -> "?")
        + ")";
  }

  public static String select() {
    return "select " + each(OddValues::sql) + " from " + quoted(TABLE);
  }

  public static void write(DataSource database) throws SQLException {
    try (Connection connection = database.getConnection();
        PreparedStatement insert = connection.prepareStatement(insert())) {
      for (int i = 0; i < CELLS.size(); i++) {
        insert.setObject(i + 1, CELLS.get(i).value);
      }
      insert.execute();
    }
  }

  public static void assertSelected(DataSource database) throws SQLException {
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(select())) {
      assertThat(row.next()).isTrue();
      for (Cell cell : CELLS) {
        Class<?> type = cell.value == null ? Object.class : cell.value.getClass();
        assertThat((Object) row.getObject(cell.name, type)).as(cell.name).isEqualTo(cell.value);
      }
    }
  }

  /** Checks the one event of a stream, and closes the client. */
  public static void assertRead(Braid source, String stream) {
    try (source) {
      assertEvent(source.stream(stream).untilNow().events().single().block(TestDatabase.PATIENCE));
    }
  }

  public static void assertEvent(ChangeEvent event) {
    assertThat(event.table()).isEqualTo(TABLE);
    assertThat(event.after().toMap().keySet())
        .containsExactlyElementsOf(CELLS.stream().map(Cell::name).toList());
    for (Cell cell : CELLS) {
      assertThat(event.after().get(sql(cell))).as(cell.name).isEqualTo(cell.value);
      assertThat(event.after().get(cell.name)).as(cell.name).isEqualTo(cell.value);
    }
    assertThat(event.after().has(ABSENT)).isFalse();
  }

  /** The row as a JSON object. */
  public static JsonNode row() {
    return JSON.readTree(
        "{" + each(cell -> JSON.writeValueAsString(cell.name) + ":" + cell.json) + "}");
  }

  public static void assertEvent(JsonNode event) {
    assertThat(event.get("table").stringValue()).isEqualTo(TABLE);
    assertThat(event.get("op").stringValue()).isEqualTo("INSERT");
    assertThat(event.get("key")).hasToString("{\"id\":9007199254740993}");
    assertThat(event.get("after")).hasToString(row().toString());
  }

  @Override
  public void close() {
    TimeZone.setDefault(zone);
    Locale.setDefault(locale);
    db.close();
  }
}
