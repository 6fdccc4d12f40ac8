package dev.braid.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that would outlast the test's time limit is stopped, in process and over HTTP. */
class StoppingTest extends Served {
  /** It takes some hundredths of a second for each row. */
  private static final String SLOW = "REGEXP_REPLACE(LPAD('a', 500000 + k, 'ab'), 'b', 'c') <> 'x'";

  private static final String QUERY = "SELECT COUNT(*) FROM slow WHERE " + SLOW;
  private static final String WRITE = "UPDATE slow SET v = 1 WHERE " + SLOW;

  @BeforeEach
  void fill() {
    http.sql("CREATE TABLE slow (k INTEGER PRIMARY KEY, v INTEGER)").json();
    http.sql(
            IntStream.range(0, 20_000)
                .mapToObj(k -> "(" + k + ")")
                .collect(Collectors.joining(",", "UPSERT INTO slow (k) VALUES ", "")))
        .json();
  }

  private Connection connect(boolean remote) throws SQLException {
    return DriverManager.getConnection(remote ? "jdbc:braid:" + server.url() : db.url);
  }

  private static boolean isRunning() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Stream::of)
        .anyMatch(frame -> frame.getClassName().contains(".access.Tuples"));
  }

  private static void awaitRunning(boolean running) {
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(1))
        .until(() -> isRunning() == running);
  }

  private static Future<Boolean> begin(Statement statement, String sql) {
    FutureTask<Boolean> run =
        new FutureTask<>(() -> statement.execute(sql) && statement.getResultSet().next());
    new Thread(run).start();
    awaitRunning(true);
    return run;
  }

  private static void finish(Future<Boolean> run) throws Throwable {
    try {
      run.get();
    } catch (ExecutionException e) {
      throw e.getCause();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancelStopsAQueryOrAWriteAndTheTransactionGoesOn(boolean remote) throws SQLException {
    try (Connection connection = connect(remote);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("UPSERT INTO slow VALUES (-1, 7)");
      for (String sql : List.of(QUERY, WRITE)) {
        Future<Boolean> run = begin(statement, sql);
        statement.cancel();
        assertFails("57014", () -> finish(run));
      }
      assertThat(statement.executeUpdate("UPSERT INTO slow VALUES (-2, 10)")).isOne();
      connection.commit();
    }
    assertThat(http.sql("SELECT SUM(v) FROM slow").json().at("/rows/0/0").intValue()).isEqualTo(17);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTimeoutStopsAStatementThatThenHasChangedNothing(boolean remote) throws SQLException {
    try (Connection connection = connect(remote);
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.executeUpdate(WRITE))
          .isInstanceOf(SQLTimeoutException.class);
    }
    assertThat(http.sql("SELECT COUNT(v) FROM slow").json().at("/rows/0/0").intValue()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void abortingAConnectionStopsItsStatement(boolean remote) throws SQLException {
    Connection connection = connect(remote);
    Future<Boolean> run = begin(connection.createStatement(), WRITE);
    connection.abort(Runnable::run);
    assertFails("57014", () -> finish(run));
  }

  @Test
  void aNetworkTimeoutEndsTheConnectionAndItsStatement() throws SQLException {
    try (Connection connection = connect(true)) {
      PreparedStatement query = connection.prepareStatement(QUERY);
      connection.setNetworkTimeout(Runnable::run, 200);
      assertFails("08006", query::executeQuery);
      assertThat(connection.isValid(0)).isFalse();
      awaitRunning(false);
    }
  }

  @Test
  void aStatementStopsWhenItsHttpClientGoesAway() throws IOException {
    byte[] body = Http.JSON.writeValueAsBytes(Map.of("sql", QUERY));
    try (Socket client =
        http.raw(
            "POST /v1/sql HTTP/1.1",
            "Host: localhost",
            "Content-Type: application/json",
            "Content-Length: " + body.length)) {
      client.getOutputStream().write(body);
      awaitRunning(true);
    }
    awaitRunning(false);
  }
}
