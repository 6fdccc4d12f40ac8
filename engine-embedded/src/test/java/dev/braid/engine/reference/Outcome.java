package dev.braid.engine.reference;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * What a statement came to, in a form that two drivers can agree on.
 *
 * @param lines the rows, the update count, or the kind of failure
 * @param message of the failure, if it failed
 */
record Outcome(List<String> lines, Optional<String> message) {
  static Outcome of(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return new Outcome(List.of("count " + statement.getUpdateCount()), Optional.empty());
      }
      List<String> rows = rows(statement.getResultSet());
      return new Outcome(
          sql.contains("ORDER BY") ? rows : rows.stream().sorted().toList(), Optional.empty());
    } catch (SQLException e) {
      return new Outcome(List.of(Differences.kindOf(e.getSQLState())), Optional.of(e.getMessage()));
    }
  }

  private static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(text(result, column));
      }
      rows.add(row.toString());
    }
    return rows;
  }

  /** Numbers are compared by value, whatever their type and scale. */
  private static String text(ResultSet result, int column) throws SQLException {
    Object value = result.getObject(column);
    if (value instanceof Number) {
      return new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
    } else if (value instanceof java.sql.Timestamp) {
      return result.getObject(column, LocalDateTime.class).toString();
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return value instanceof String ? "'" + value + "'" : String.valueOf(value);
  }
}
