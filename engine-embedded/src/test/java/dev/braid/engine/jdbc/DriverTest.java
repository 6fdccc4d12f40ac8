package dev.braid.engine.jdbc;

import static dev.braid.engine.jdbc.Scratch.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DriverTest {
  private Scratch db;
  private Connection connection;

  @BeforeEach
  void createTable() throws SQLException {
    db = new Scratch();
    connection = db.connection;
    db.run("CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR(5), b BIGINT)");
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  @Test
  void autoCommitIsOnAndCommitIsThenHarmless() throws SQLException {
    assertThat(connection.getAutoCommit()).isTrue();
    db.run("UPSERT INTO t VALUES (1, 'a', 1)");
    connection.commit();
    connection.rollback();
    BraidDataSource bean = new BraidDataSource();
    assertFails("08001", bean::getConnection);
    bean.setUrl(db.url);
    try (Connection other = bean.getConnection("anyone", "anything")) {
      assertThat(Scratch.rows(other.createStatement().executeQuery("SELECT * FROM t")))
          .containsExactly("1|a|1");
    }
  }

  @Test
  void closingRollsBack() throws SQLException {
    Connection other = DriverManager.getConnection(db.url);
    other.setAutoCommit(false);
    Statement statement = other.createStatement();
    statement.executeUpdate("UPSERT INTO t VALUES (1, 'a', 1)");
    ResultSet open = statement.executeQuery("SELECT * FROM t");
    other.close();
    other.close();
    assertThat(db.rows("SELECT * FROM t")).isEmpty();
    assertThat(List.of(statement.isClosed(), open.isClosed(), !other.isValid(1)))
        .containsOnly(true);
    assertThatThrownBy(other::createStatement)
        .isInstanceOf(SQLNonTransientConnectionException.class);
    assertFails("24000", open::next);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1500-03-05T13:14:15.678901234Z",
        "1969-12-31T23:59:59.999999999Z",
        "2024-03-31T01:30:00.001000001Z"
      })
  void instantsKeepEveryDigitWhateverTheCalendar(String text) throws SQLException {
    Instant exact = Instant.parse(text);
    long millis = exact.toEpochMilli();
    Calendar kathmandu = Calendar.getInstance(TimeZone.getTimeZone("Asia/Kathmandu"), Locale.ROOT);
    db.run("CREATE TABLE times (k INTEGER PRIMARY KEY, d DATE, t TIME, ts TIMESTAMP)");
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO times VALUES (1, ?, ?, ?)");
    upsert.setDate(1, new Date(millis), kathmandu);
    upsert.setTime(2, new Time(millis));
    upsert.setTimestamp(3, Timestamp.from(exact), kathmandu);
    upsert.executeUpdate();

    ResultSet row = first("SELECT d, t, ts FROM times");
    assertThat(row.getObject(1)).isEqualTo(new Date(millis)).isInstanceOf(Date.class);
    assertThat(row.getTime("t", kathmandu)).isEqualTo(new Time(millis));
    assertThat(row.getTimestamp(3).toInstant()).isEqualTo(exact);
    assertThat(row.getObject(1, Instant.class)).isEqualTo(Instant.ofEpochMilli(millis));
    assertThat(row.getObject(3, OffsetDateTime.class)).isEqualTo(exact.atOffset(ZoneOffset.UTC));
  }

  @Test
  void boundValuesAreCopied() throws SQLException {
    db.run("CREATE TABLE m (k INTEGER PRIMARY KEY, b VARBINARY, ts TIMESTAMP, a INTEGER ARRAY)");
    byte[] bytes = {1};
    Timestamp time = new Timestamp(0);
    int[] numbers = {1};
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO m VALUES (?, ?, ?, ?)");
    for (int k = 1; k <= 2; k++) {
      upsert.setInt(1, k);
      upsert.setBytes(2, bytes);
      upsert.setTimestamp(3, time);
      upsert.setObject(4, numbers);
      bytes[0]++;
      time.setNanos(k);
      numbers[0]++;
      upsert.addBatch();
    }
    assertThat(upsert.executeBatch()).containsExactly(1, 1);
    assertThat(db.rows("SELECT * FROM m"))
        .containsExactly(
            "1|0x01|1970-01-01T00:00:00Z|[1]", "2|0x02|1970-01-01T00:00:00.000000001Z|[2]");
  }

  @Test
  void arraysGoBothWays() throws SQLException {
    db.run("CREATE TABLE m (k INTEGER PRIMARY KEY, a VARCHAR ARRAY)");
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO m VALUES (1, ?)");
    upsert.setArray(1, connection.createArrayOf("varchar", new String[] {"x", null, "z"}));
    upsert.execute();
    java.sql.Array array = first("SELECT a FROM m").getArray(1);
    assertThat((String[]) array.getArray()).containsExactly("x", null, "z");
    assertThat((String[]) array.getArray(3, 9)).containsExactly("z");
    assertThat(Scratch.rows(array.getResultSet())).containsExactly("1|x", "2|null", "3|z");
    assertFails("HY004", () -> connection.createArrayOf("nope", new Object[0]));
    assertFails("22005", () -> connection.createArrayOf("INTEGER", new Object[] {"x"}));
  }

  @Test
  void aPreparedBatchIsOneCommit() throws SQLException {
    db.run("CREATE CDC c ON t");
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t (k, a) VALUES (?, ?)");
    for (String last : List.of("too long", "fits")) {
      for (int k = 1; k <= 3; k++) {
        upsert.setInt(1, k);
        upsert.setString(2, k == 3 ? last : "a");
        upsert.addBatch();
      }
      if (last.equals("fits")) {
        assertThat(upsert.executeLargeBatch()).containsExactly(1, 1, 1);
      } else {
        assertThatThrownBy(upsert::executeBatch)
            .isInstanceOfSatisfying(
                BatchUpdateException.class, e -> assertThat(e.getUpdateCounts()).isEmpty());
        assertThat(db.rows("SELECT * FROM t")).isEmpty();
      }
    }
    assertThat(upsert.executeBatch()).isEmpty();
    assertThat(db.rows("SELECT COUNT(*) FROM c GROUP BY COMMIT_TIMESTAMP()")).containsExactly("3");
  }

  @Test
  void aBatchOfTextsStopsAtItsFirstFailure() throws SQLException {
    Statement statement = connection.createStatement();
    statement.addBatch("UPSERT INTO t (k) VALUES (1)");
    statement.addBatch("SELECT * FROM t");
    statement.addBatch("UPSERT INTO t (k) VALUES (2)");
    assertThatThrownBy(statement::executeBatch)
        .isInstanceOfSatisfying(
            BatchUpdateException.class, e -> assertThat(e.getUpdateCounts()).containsExactly(1));
    assertThat(db.rows("SELECT k FROM t")).containsExactly("1");
  }

  @Test
  void failuresHaveJdbcsSubclasses() throws SQLException {
    db.run("INSERT INTO t VALUES (1, 'a', 1)");
    assertThatThrownBy(() -> db.run("SELEC 1")).isInstanceOf(SQLSyntaxErrorException.class);
    assertThatThrownBy(() -> db.run("UPSERT INTO t VALUES (2, 'too long', 1)"))
        .isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> db.run("INSERT INTO t VALUES (1, 'a', 1)"))
        .isInstanceOf(SQLIntegrityConstraintViolationException.class);
    assertThatThrownBy(connection::setSavepoint)
        .isInstanceOf(SQLFeatureNotSupportedException.class);
    assertThatThrownBy(() -> DriverManager.getConnection("jdbc:braid:nope"))
        .isInstanceOf(SQLNonTransientConnectionException.class)
        .hasMessageContaining("jdbc:braid:mem:");
    try (Connection other = DriverManager.getConnection(db.url)) {
      other.setAutoCommit(false);
      other.createStatement().execute("UPDATE t SET b = b + 1 WHERE k = 1");
      db.run("UPDATE t SET b = b + 1 WHERE k = 1");
      assertThatThrownBy(other::commit).isInstanceOf(SQLTransactionRollbackException.class);
    }
  }

  @Test
  void aMisusedStatementIsRefusedBeforeItRuns() throws SQLException {
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t (k, a) VALUES (?, ?)");
    upsert.setInt(1, 1);
    assertFails("07001", upsert::execute);
    assertFails("07009", () -> upsert.setInt(3, 1));
    assertFails("22005", () -> upsert.setObject(2, new Object()));
    upsert.setNull(2, Types.VARCHAR);
    assertFails("XCL07", upsert::executeQuery);
    assertFails("HY000", () -> upsert.execute("UPSERT INTO t (k) VALUES (1)"));
    connection.setReadOnly(true);
    assertFails("25502", upsert::execute);
    upsert.close();
    assertFails("HY010", upsert::execute);
    assertThat(db.rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void gettersAreExactOrRefuse() throws SQLException {
    db.run("UPSERT INTO t VALUES (1, NULL, 5000000000)");
    ResultSet row =
        first("SELECT k, a, b AS \"big\", b + 1 AS big, CAST(NULL AS INTEGER) AS n FROM t");
    assertThat(row.getDouble("k")).isEqualTo(1);
    assertThat(row.getLong("big")).isEqualTo(5_000_000_000L);
    assertThat(row.getBigDecimal("BIG")).isEqualTo("5000000001");
    assertThat(row.wasNull()).isFalse();
    assertThat(row.getInt("n")).isZero();
    assertThat(row.wasNull()).isTrue();
    assertThat(row.getObject("a")).isNull();
    assertFails("22005", () -> row.getInt("big"));
    assertFails("22005", () -> row.getDate("k"));
    assertFails("42703", () -> row.getInt("nope"));
    assertThat(row.next()).isFalse();
    assertFails("24000", () -> row.getInt(1));
  }

  @Test
  void aResultStaysAsItWasThroughCommitsUntilItsStatementRunsAgain() throws SQLException {
    db.run("INSERT INTO t (k) VALUES (1), (2), (3)");
    Statement statement = connection.createStatement();
    statement.setMaxRows(2);
    ResultSet result = statement.executeQuery("SELECT k FROM t");
    assertThat(statement.executeQuery("SELECT k FROM t")).isNotSameAs(result);
    assertThat(result.isClosed()).isTrue();
    db.run("DELETE FROM t");
    assertThat(Scratch.rows(statement.getResultSet())).containsExactly("1", "2");
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(statement.getMoreResults()).isFalse();
  }

  @Test
  void aCancelledResultNeverLooksComplete() throws SQLException {
    db.run("INSERT INTO t (k) VALUES (1), (2)");
    ResultSet result = first("SELECT k FROM t");
    result.getStatement().cancel();
    assertFails("57014", result::next);
    assertFails("24000", result::next);
  }

  private ResultSet first(String query) throws SQLException {
    ResultSet result = connection.createStatement().executeQuery(query);
    assertThat(result.next()).isTrue();
    return result;
  }
}
