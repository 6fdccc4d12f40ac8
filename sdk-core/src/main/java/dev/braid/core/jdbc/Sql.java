package dev.braid.core.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A borrowed connection in auto-commit mode, which Phoenix does not start in. */
public final class Sql implements AutoCloseable {
  /** Reads the current row. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** The engine's SQLSTATE for a damaged file, which is no outage: asking again will not help. */
  public static final String DAMAGED = "XX001";

  private final Connection connection;

  private Sql(Connection connection) {
    this.connection = connection;
  }

  public static Sql open(DataSource dataSource) throws SQLException {
    Connection connection = dataSource.getConnection();
    try {
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      try (connection) {
        throw e;
      }
    }
    return new Sql(connection);
  }

  public Connection connection() {
    return connection;
  }

  public String product() throws SQLException {
    return connection.getMetaData().getDatabaseProductName();
  }

  public boolean isPhoenix() throws SQLException {
    return product().equals("Phoenix");
  }

  public boolean isEngine() throws SQLException {
    return product().equals("Braid");
  }

  /**
   * Prepares a statement. An {@link Instant} is bound as a DATE, the one way that Phoenix compares
   * rightly.
   */
  public PreparedStatement prepare(String sql, @Nullable Object... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i] instanceof Instant instant) {
        statement.setDate(i + 1, new java.sql.Date(instant.toEpochMilli()), utc());
      } else if (parameters[i] instanceof java.sql.Timestamp timestamp) {
        statement.setTimestamp(i + 1, timestamp, utc());
      } else {
        statement.setObject(i + 1, parameters[i]);
      }
    }
    return statement;
  }

  /** Returns the update count. */
  public int update(String sql, @Nullable Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return statement.executeUpdate();
    }
  }

  public <T> List<T> list(String sql, RowReader<T> reader, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters);
        ResultSet rows = statement.executeQuery()) {
      List<T> result = new ArrayList<>();
      while (rows.next()) {
        result.add(reader.read(rows));
      }
      return result;
    }
  }

  public <T> @Nullable T first(String sql, RowReader<T> reader, @Nullable Object... parameters)
      throws SQLException {
    List<T> rows = list(sql, reader, parameters);
    return rows.isEmpty() ? null : rows.get(0);
  }

  /** A list for IN, with its brackets. */
  public static String placeholders(int count) {
    return "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
  }

  public static Calendar utc() {
    return Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
