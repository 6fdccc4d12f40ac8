package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.upsert;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.jdbc.Sql;
import dev.braid.reactor.FaultyProxy;
import dev.braid.server.http.Limits;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class HttpJdbcTest extends Served {
  private static final String INCREMENT = "UPDATE orders SET qty = qty + 1";

  private static Connection connect(String url) throws SQLException {
    return DriverManager.getConnection("jdbc:braid:" + url);
  }

  @Test
  void valuesCrossExactlyBothWays() throws SQLException {
    db.run(
        "CREATE TABLE t (k TINYINT PRIMARY KEY, a SMALLINT, b BIGINT, c FLOAT, d DOUBLE, e DECIMAL, f VARCHAR, g VARBINARY, h TIMESTAMP, i BOOLEAN, j VARCHAR ARRAY, n DATE)");
    Object[] values = {
      (byte) -1,
      Short.MIN_VALUE,
      Long.MIN_VALUE,
      0.1f,
      Double.MIN_VALUE,
      new BigDecimal("-1234567890123456789012345678.0123456789"),
      "\0é😀",
      new byte[] {0, -1},
      Timestamp.from(Instant.parse("1969-07-20T20:17:40.123456789Z")),
      true,
      new String[] {"a", null, "b"},
      null
    };
    try (Connection connection = connect(server.url());
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO t VALUES " + Sql.placeholders(values.length))) {
      for (int i = 0; i < values.length; i++) {
        insert.setObject(i + 1, values[i]);
      }
      assertThat(insert.executeUpdate()).isEqualTo(1);
      assertThat(insert.getParameterMetaData().getParameterTypeName(9)).isEqualTo("TIMESTAMP");
      ResultSet row = connection.createStatement().executeQuery("SELECT * FROM t");
      assertThat(row.next()).isTrue();
      for (int i = 0; i < values.length; i++) {
        assertThat(i == 10 ? row.getArray(i + 1).getArray() : row.getObject(i + 1))
            .isEqualTo(values[i]);
      }
      insert.setInt(1, 2);
      insert.setString(7, "half a pair: " + (char) 0xD83D);
      assertFails("22000", insert::execute);
      assertThat(connection.getMetaData().getPrimaryKeys(null, null, "T").next()).isTrue();
    }
  }

  @Test
  void aBatchIsOneRequestAndOneCommit() throws Exception {
    try (FaultyProxy proxy = new FaultyProxy(server.port(), 1);
        Connection connection = connect(proxy.url());
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO orders VALUES (?, 'n', 1)")) {
      for (int id = 0; id < 1000; id++) {
        insert.setInt(1, id);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).hasSize(1000).containsOnly(1);
      assertThat(proxy.bytesUp.get()).isLessThan(10_000);
      for (int id : List.of(1000, 999)) {
        insert.setInt(1, id);
        insert.addBatch();
      }
      assertThatThrownBy(insert::executeBatch)
          .isInstanceOf(BatchUpdateException.class)
          .hasMessageContaining("Entry 2");
    }
    assertThat(
            db.query("SELECT COMMIT_TIMESTAMP() FROM orders_cdc", row -> row.getLong(1)).stream()
                .distinct())
        .hasSize(1);
  }

  @Test
  void aResultIsFetchedAsItIsReadAndFailsAtItsRow() throws Exception {
    db.writeRange(0, 3000, 1000);
    try (FaultyProxy proxy = new FaultyProxy(server.port(), 1);
        Connection connection = connect(proxy.url());
        Statement statement = connection.createStatement()) {
      ResultSet rows = statement.executeQuery("SELECT id, note, 1 / (2500 - id) FROM orders");
      assertThat(proxy.bytesDown.get()).isLessThan(100_000);
      db.run("DELETE FROM orders WHERE id > 100");
      for (int id = 0; id < 2500; id++) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getLong(1)).isEqualTo(id);
      }
      assertFails("22012", rows::next);
      for (int abandoned = 0; abandoned < 256; abandoned++) {
        connection.createStatement().executeQuery("SELECT note FROM orders");
      }
      assertFails("54000", () -> statement.executeQuery("SELECT 1"));
    }
  }

  @Test
  void aTransactionIsItsOwnUntilItCommitsAndMayConflict() throws SQLException {
    db.write(1);
    try (Connection connection = connect(server.url());
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(INCREMENT);
      assertThat(db.quantities()).containsEntry(1L, 1L);
      connection.commit();
      statement.execute(INCREMENT);
      connection.rollback();
      statement.execute(INCREMENT);
      db.run(INCREMENT);
      assertThatThrownBy(connection::commit).isInstanceOf(SQLTransactionRollbackException.class);
    }
    assertThat(db.quantities()).containsEntry(1L, 3L);
  }

  @Test
  void aClientThatVanishesIsRolledBack() throws Exception {
    Connection connection;
    try (FaultyProxy proxy = new FaultyProxy(server.port(), 1)) {
      connection = connect(proxy.url());
      connection.setAutoCommit(false);
      connection.createStatement().execute(upsert(1, 1));
      assertThat(http.meter("braid_sql_sessions")).isEqualTo(1);
    }
    waitUntil(() -> http.meter("braid_sql_sessions") == 0);
    assertThat(db.quantities()).isEmpty();
    waitUntil(() -> !connection.isValid(1));
  }

  @Test
  void aCommitWhoseReplyIsLostRunsOnceAndIsNeverGuessedAt() throws Exception {
    db.write(1);
    try (FaultyProxy proxy = new FaultyProxy(server.port(), 1);
        Connection connection = connect(proxy.url());
        PreparedStatement increment = connection.prepareStatement(INCREMENT)) {
      proxy.repliesToLose.set(1);
      assertThat(increment.executeUpdate()).isEqualTo(1);
      assertThat(proxy.repliesToLose).hasValue(0);
      assertThat(db.quantities()).containsEntry(1L, 2L);
      connection.setAutoCommit(false);
      increment.execute();
      proxy.repliesToLose.set(2);
      assertFails("08007", connection::commit);
      assertFails("08003", connection::commit);
    }
    assertThat(db.quantities()).containsEntry(1L, 3L);
  }

  @Test
  void aTransactionDoesNotGoOnAfterARestart() throws SQLException {
    try (Connection connection = connect(server.url())) {
      connection.setAutoCommit(false);
      connection.createStatement().execute(upsert(1, 1));
      restart(Limits.standard());
      assertThatThrownBy(connection::commit).isInstanceOf(SQLNonTransientConnectionException.class);
      assertThat(connection.isClosed()).isTrue();
    }
    assertThat(db.quantities()).isEmpty();
  }
}
