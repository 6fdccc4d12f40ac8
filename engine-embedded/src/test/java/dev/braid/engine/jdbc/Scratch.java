package dev.braid.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.engine.database.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** A database of one test's own, with a connection to it and a clock that only the test moves. */
final class Scratch implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final String url = "jdbc:braid:mem:jdbc-" + COUNT.incrementAndGet();
  final Connection connection;
  private final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2025-06-01T12:00:00.123Z"));
  private final Database database =
      Database.open(url, ((java.time.InstantSource) now::get).withZone(ZoneOffset.UTC));

  Scratch() throws SQLException {
    this(UnaryOperator.identity());
  }

  /** Connects by the URL that a function makes of the database's own. */
  Scratch(UnaryOperator<String> way) throws SQLException {
    connection = DriverManager.getConnection(way.apply(url));
  }

  void advance(long millis) {
    now.updateAndGet(instant -> instant.plusMillis(millis));
  }

  /** Runs each statement in a millisecond of its own. */
  void run(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        advance(2);
        statement.execute(sql);
      }
    }
  }

  /** Each row's values as text, joined by bars. */
  List<String> rows(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return rows(statement.executeQuery());
    }
  }

  /** The named columns of each row, or with no names all of them. */
  static List<String> rows(ResultSet result, String... columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    int count = columns.length > 0 ? columns.length : result.getMetaData().getColumnCount();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 0; i < count; i++) {
        row.add(columns.length > 0 ? result.getString(columns[i]) : result.getString(i + 1));
      }
      rows.add(row.toString());
    }
    return rows;
  }

  static void assertFails(
      String state, org.assertj.core.api.ThrowableAssert.ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    database.close();
    Database.drop(url);
  }
}
