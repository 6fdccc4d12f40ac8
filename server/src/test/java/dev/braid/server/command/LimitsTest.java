package dev.braid.server.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.server.api.Http;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each limit is met and then passed, on a server with a small heap, through JDBC and through plain
 * HTTP. The timeout only guards against a hang.
 */
@Timeout(300)
class LimitsTest {
  private static final int MEBI = 1 << 20;

  @TempDir private static Path folder;
  private static Jvms jvms;
  private static Http http;
  private static Connection jdbc;

  /** A statement of each size, and how one past the most is refused. */
  private record Case(String name, int most, IntFunction<String> sql, String state, String words) {
    @Override
    public String toString() {
      return name;
    }
  }

  @BeforeAll
  static void serve() throws IOException, SQLException {
    jvms = new Jvms(folder);
    http = new Http(jvms.serve("0", Map.of("JDK_JAVA_OPTIONS", "-Xmx512m")).url());
    jdbc = DriverManager.getConnection("jdbc:braid:" + http.url());
    http.sql("CREATE TABLE t (k VARCHAR PRIMARY KEY, v VARCHAR, j JSON)").json();
    http.sql("CREATE CDC c ON t").json();
    http.sql("CREATE TABLE n (k INTEGER PRIMARY KEY)").json();
    http.sql("UPSERT INTO n VALUES " + numbered(1000, "(%d)")).json();
  }

  @AfterAll
  static void stop() throws SQLException {
    jdbc.close();
    jvms.close();
  }

  private static String numbered(int count, String format) {
    return IntStream.range(0, count)
        .mapToObj(i -> format.replace("%d", Integer.toString(i)))
        .collect(Collectors.joining(","));
  }

  private static String nested(int depth, String open, String inner, String close) {
    return open.repeat(depth) + inner + close.repeat(depth);
  }

  static Stream<Case> cases() {
    AtomicInteger tables = new AtomicInteger();
    return Stream.of(
        new Case(
            "characters",
            16 * MEBI,
            n -> "SELECT LENGTH('" + "a".repeat(n - 17) + "')",
            "54001",
            "16777216 characters"),
        new Case(
            "tokens",
            499_998,
            n -> "SELECT 1 IN (" + "1,".repeat(n - 1) + "1)",
            "54001",
            "1000000 tokens"),
        new Case(
            "expression nesting",
            200,
            n -> "SELECT " + nested(n, "ABS(", "1", ")"),
            "54001",
            "nesting limit of 200"),
        new Case("name", 1000, n -> "SELECT 1 AS " + "a".repeat(n), "54001", "1000"),
        new Case(
            "computed text",
            16 * MEBI,
            n -> "SELECT LENGTH(LPAD('a', " + n + "))",
            "54000",
            "16777216 characters"),
        new Case(
            "JSON nesting",
            200,
            n -> "UPSERT INTO t (k, j) VALUES ('j', '" + nested(n, "[", "1", "]") + "')",
            "22000",
            "200"),
        new Case(
            "key",
            32 << 10,
            n -> "UPSERT INTO t (k) VALUES (LPAD('k', " + n + "))",
            "54000",
            "the limit is 32,768"),
        new Case(
            "row, in KiB",
            (16 << 10) - 1,
            n -> "UPSERT INTO t (k, v) VALUES ('v', LPAD('v', " + (n << 10) + "))",
            "54000",
            "the limit is 16,777,216"),
        new Case(
            "columns",
            4096,
            n ->
                "CREATE TABLE w"
                    + tables.incrementAndGet()
                    + " (k INT PRIMARY KEY, "
                    + numbered(n - 1, "c%d INT")
                    + ")",
            "54000",
            "the limit is 4,096"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aStatementAtALimitRunsAndOnePastItIsRefusedByName(Case limit) throws SQLException {
    assertRefused(limit.sql().apply(limit.most() + 1), limit.state(), limit.words());
    try (Statement statement = jdbc.createStatement()) {
      assertThat(
              !statement.execute(limit.sql().apply(limit.most()))
                  || statement.getResultSet().next())
          .isTrue();
    }
    http.sql(limit.sql().apply(limit.most())).json();
  }

  @Test
  void aTransactionFitsTheHeapOrIsRefused() {
    String rows = "UPSERT INTO t (k, v) SELECT 'r' || k, LPAD('v', " + MEBI + ") FROM n LIMIT ";
    assertRefused(rows + 1000, "54000", "A transaction in T");
    assertThat(http.sql(rows + 120).json().get("update_count").intValue()).isEqualTo(120);
  }

  @Test
  void whatWouldExhaustTheHeapOrTheProcessorIsRefused() {
    assertRefused("SELECT " + nested(400_000, "(", "1", ")"), "54001", "nesting limit");
    String longTexts = numbered(100, "LPAD('%d', 16000000, '東京')");
    assertRefused("SELECT ARRAY[" + longTexts + "]", "50M01", "-Xmx");
    assertRefused(
        "SELECT LPAD('a', 100000, 'a') LIKE '%' || LPAD('b', 50000, 'a')",
        "54000", "too many steps");
  }

  @Test
  void aRequestJustUnderItsLimitIsReadAndOnePastItIsNot() throws SQLException {
    String body = "{\"sql\": \"SELECT 1\"}";
    http.post("/v1/sql", body + " ".repeat(64 * MEBI - body.length())).json();
    try (PreparedStatement query = jdbc.prepareStatement("SELECT OCTET_LENGTH(?)")) {
      query.setBytes(1, new byte[64 * MEBI]);
      assertThatThrownBy(query::executeQuery).hasMessageContaining("limit of 64 MiB");
      query.setBytes(1, new byte[64 * MEBI - 200]);
      assertThat(query.executeQuery().next()).isTrue();
    }
  }

  @Test
  void aPageHasAtMostTenThousandEvents() {
    http.get("/v1/streams/c/poll?group=g&limit=10001").assertProblem(400, "10000");
    assertThat(http.get("/v1/streams/c/poll?group=g&limit=10000").json().has("events")).isTrue();
  }

  private static void assertRefused(String sql, String state, String words) {
    assertThatThrownBy(
            () -> {
              try (Statement statement = jdbc.createStatement()) {
                if (statement.execute(sql)) {
                  statement.getResultSet().next();
                }
              }
            })
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
    http.sql(sql).assertProblem(400, words);
  }
}
