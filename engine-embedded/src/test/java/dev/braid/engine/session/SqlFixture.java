package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.type.DataType;
import dev.braid.engine.database.Database;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A session on a new database, for tests that speak SQL. Rows are shown as text, as in
 * "1,a;2,null".
 */
abstract class SqlFixture {
  static final Instant NOW = Instant.parse("2030-01-02T03:04:05.678Z");
  private static final AtomicInteger DATABASES = new AtomicInteger();

  final String url = "jdbc:braid:mem:sql" + DATABASES.incrementAndGet();

  /** The clock stands still, so commits share a millisecond until a test moves it. */
  final AtomicReference<Instant> now = new AtomicReference<>(NOW);

  Session session;

  @BeforeEach
  void open() {
    session = newSession(64 << 20);
  }

  @AfterEach
  void drop() throws SQLException {
    session.close();
    Database.drop(url);
  }

  Session newSession(long memoryLimit) {
    Clock clock = ((java.time.InstantSource) now::get).withZone(ZoneOffset.UTC);
    return new EmbeddedSession(
        session == null ? Database.open(url, clock) : Database.open(url), memoryLimit);
  }

  void tick() {
    pass(Duration.ofSeconds(1));
  }

  void pass(Duration time) {
    now.updateAndGet(old -> old.plus(time));
  }

  void run(String... statements) throws SQLException {
    for (String statement : statements) {
      count(statement);
    }
  }

  @CanIgnoreReturnValue
  long count(String sql, Object... parameters) throws SQLException {
    return ((Result.Count) session.prepare(sql).execute(parameters)).rows();
  }

  String rows(String sql, Object... parameters) throws SQLException {
    return text(session.prepare(sql).execute(parameters));
  }

  String plan(String sql, Object... parameters) throws SQLException {
    return rows("EXPLAIN " + sql, parameters);
  }

  /** Writes rows (0, 0), (1, 1) and so on in one commit. */
  void fill(String table, int rows) throws SQLException {
    session
        .prepare("UPSERT INTO " + table + " VALUES (?, ?)")
        .executeBatch(IntStream.range(0, rows).mapToObj(i -> new Object[] {i, i}).toList());
  }

  static String text(Result result) throws SQLException {
    StringJoiner text = new StringJoiner(";");
    try (Rows rows = (Rows) result) {
      while (rows.next()) {
        StringJoiner row = new StringJoiner(",");
        for (int i = 0; i < rows.columns().size(); i++) {
          DataType type = rows.columns().get(i).type();
          Object value = rows.get(i);
          assertThat(value == null || type.javaClass().isInstance(value))
              .as("%s is a %s", value, type)
              .isTrue();
          row.add(value == null ? "null" : type.format(value));
        }
        text.add(row.toString());
      }
    }
    return text.toString();
  }

  @CanIgnoreReturnValue
  AbstractThrowableAssert<?, ? extends Throwable> fails(
      String sqlState, String sql, Object... parameters) {
    return assertThatThrownBy(
            () -> {
              if (session.prepare(sql).execute(parameters) instanceof Rows rows) {
                text(rows);
              }
            })
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(sqlState));
  }
}
