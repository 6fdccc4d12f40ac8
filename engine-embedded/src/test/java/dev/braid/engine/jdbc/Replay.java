package dev.braid.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Runs a recording's steps on the engine, 2 ms apart, and checks each against Phoenix's answer. */
final class Replay {
  private final Scratch database;
  private final RecordedValues values = new RecordedValues();

  Replay(Scratch database) throws SQLException {
    this.database = database;
    database.connection.setAutoCommit(false);
  }

  /** Runs a step, and tells how the engine's answer differs from Phoenix's, if it does. */
  Optional<String> difference(JsonNode step) {
    try {
      check(step);
      return Optional.empty();
    } catch (AssertionError | SQLException e) {
      return Optional.of(e.getMessage());
    }
  }

  private void check(JsonNode step) throws SQLException {
    database.advance(2 + step.path("sleepMs").asLong(0));
    if (step.has("error")) {
      Scratch.assertFails(step.at("/error/sqlState").stringValue(), () -> perform(step));
    } else {
      perform(step);
    }
  }

  private void perform(JsonNode step) throws SQLException {
    if (step.has("sql")) {
      execute(step);
    } else if (step.has("commit")) {
      database.connection.commit();
    } else if (step.has("rollback")) {
      database.connection.rollback();
    } else if (step.has("split")) {
      alter(step.at("/split/table"), "SPLIT AT " + key(step.at("/split/key")));
    } else if (step.has("merge")) {
      alter(
          step.at("/merge/table"),
          "MERGE " + key(step.at("/merge/keys/0")) + ", " + key(step.at("/merge/keys/1")));
    } else if (step.has("majorCompact")) {
      if (!step.get("majorCompact").stringValue().contains("PHOENIX_CDC_INDEX_")) {
        alter(step.get("majorCompact"), "COMPACT");
      }
    } else {
      assertThat(step.propertyNames()).containsExactly("sleepMs");
    }
  }

  private void alter(JsonNode table, String action) throws SQLException {
    database.run("ALTER TABLE " + table.stringValue() + " " + action);
  }

  private static String key(JsonNode value) {
    return value.isString() ? "('" + value.stringValue() + "')" : "(" + value + ")";
  }

  private void execute(JsonNode step) throws SQLException {
    try (PreparedStatement statement =
        database.connection.prepareStatement(step.get("sql").stringValue())) {
      for (int i = 0; i < step.path("params").size(); i++) {
        bind(statement, i + 1, step.get("params").get(i));
      }
      List<List<Object>> rows = statement.execute() ? read(statement.getResultSet()) : null;
      if (step.has("updateCount")) {
        assertThat(statement.getUpdateCount()).isEqualTo(step.get("updateCount").intValue());
      } else if (step.has("expect")) {
        assertThat(rows).isNotNull();
        assertThat(
                values.matchRows(
                    List.copyOf(step.get("expect").values()), rows, step.has("unordered")))
            .withFailMessage(
                () ->
                    "Phoenix: "
                        + step.get("expect")
                        + "\nEngine:  "
                        + Arrays.deepToString(rows.stream().map(List::toArray).toArray())
                        + "\nNames:   "
                        + values)
            .isTrue();
      }
    }
  }

  private void bind(PreparedStatement statement, int number, JsonNode parameter)
      throws SQLException {
    String text = parameter.asString();
    if (parameter.isNumber()) {
      statement.setObject(number, parameter.numberValue());
    } else if (text.startsWith("$t")) {
      statement.setDate(number, new Date(Long.parseLong(values.valueOf(text))));
    } else if (text.startsWith("timestamp(")) {
      String name = text.substring("timestamp(".length(), text.length() - 1);
      statement.setTimestamp(number, new Timestamp(Long.parseLong(values.valueOf(name))));
    } else {
      statement.setString(number, text.startsWith("$p") ? values.valueOf(text) : text);
    }
  }

  private static List<List<Object>> read(ResultSet result) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    while (result.next()) {
      List<Object> row = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        Object value = result.getObject(column);
        if (value instanceof java.util.Date) {
          value = result.getTimestamp(column).toInstant();
        } else if (value instanceof java.sql.Array array) {
          value = Arrays.asList((Object[]) array.getArray());
        }
        row.add(value);
      }
      rows.add(row);
    }
    return rows;
  }
}
