package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTest extends SqlFixture {
  @BeforeEach
  void createRows() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR(3), n INTEGER DEFAULT 7)",
        "INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2)",
        "CREATE CDC c ON t INCLUDE (CHANGE)");
  }

  @Test
  void upsertSetsTheColumnsThatItNames() throws SQLException {
    assertThat(count("UPSERT INTO t VALUES (1, 'x'), (3, UPPER(?))", "c")).isEqualTo(2);
    assertThat(count("UPSERT INTO t (n, k) SELECT n * 10, k + 2 FROM t")).isEqualTo(3);
    assertThat(rows("SELECT * FROM t")).isEqualTo("1,x,1;2,b,2;3,C,10;4,null,20;5,null,70");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFailedStatementChangesNothing(boolean autoCommit) throws SQLException {
    session.autoCommit(autoCommit);
    run("UPSERT INTO t VALUES (3, 'c', 3)");
    fails("23505", "INSERT INTO t VALUES (4, 'd', 4), (1, 'x', 0)")
        .hasMessageEndingWith("(line 1, column 36)");
    fails("23505", "INSERT INTO t VALUES (4, 'd', 4), (4, 'x', 0)");
    fails("22003", "UPSERT INTO t VALUES (4, 'd'), (5, 'long')");
    fails("22005", "UPSERT INTO t VALUES (4, 'd', 'text')");
    fails("23018", "UPSERT INTO t VALUES (4), (NULL)");
    fails("42Y60", "UPSERT INTO t VALUES (4, 'd'), (5)");
    fails("42Y60", "INSERT INTO t VALUES (4)");
    fails("42Z21", "UPDATE t SET n = 1, n = 2");
    fails("22012", "UPDATE t SET n = 6 / (3 - k)");
    fails("22012", "DELETE FROM t WHERE 6 / (3 - k) > 0");
    fails("23505", "UPDATE t SET k = 3 WHERE k = 1");
    Prepared batch = session.prepare("UPSERT INTO t VALUES (?, ?)");
    assertThatThrownBy(
            () -> batch.executeBatch(List.of(new Object[] {4, "d"}, new Object[] {5, "long"})))
        .hasMessageStartingWith("Entry 2 of the batch");
    session.commit();
    assertThat(rows("SELECT * FROM t")).isEqualTo("1,a,1;2,b,2;3,c,3");
    assertThat(rows("SELECT k FROM c")).isEqualTo("3");
  }

  @Test
  void aBatchIsOneCommitWhoseEntriesSeeEachOther() throws SQLException {
    assertThat(
            session
                .prepare("UPDATE t SET n = n + ? WHERE k <= ?")
                .executeBatch(
                    List.of(new Object[] {10, 1}, new Object[] {100, 2}, new Object[] {1, 0})))
        .containsExactly(1, 2, 0);
    assertThat(rows("SELECT n FROM t")).isEqualTo("111;102");
    assertThat(rows("SELECT COUNT(*), COUNT(DISTINCT COMMIT_TIMESTAMP()) FROM c")).isEqualTo("2,1");
  }

  @Test
  void updateReadsTheOldRowAndMayMoveKeys() throws SQLException {
    assertThat(count("UPDATE t SET a = CAST(n AS VARCHAR), n = LENGTH(a) + 4 WHERE k = 2"))
        .isEqualTo(1);
    assertThat(count("UPDATE t SET n = 0 WHERE k = 9")).isZero();
    assertThat(count("UPDATE t SET k = k + 1")).isEqualTo(2);
    assertThat(rows("SELECT * FROM t")).isEqualTo("2,a,1;3,2,5");
  }

  @Test
  void deleteCountsTheKeysThatItListsOrElseTheRowsThatItFinds() throws SQLException {
    assertThat(count("DELETE FROM t WHERE k = 9")).isEqualTo(1);
    assertThat(count("DELETE FROM t WHERE k IN (8, 9, 9)")).isEqualTo(2);
    assertThat(count("DELETE FROM t WHERE k = 1 AND a = 'other'")).isZero();
    assertThat(count("DELETE FROM t WHERE k > 8")).isZero();
    assertThat(count("DELETE FROM t ORDER BY n DESC LIMIT 1")).isEqualTo(1);
    assertThat(rows("SELECT k, OPERATION() FROM c")).isEqualTo("2,DELETE");
  }

  @Test
  void onDuplicateKeyActsOnTheRowThatIsThere() throws SQLException {
    assertThat(count("UPSERT INTO t VALUES (1, 'x'), (3, 'c') ON DUPLICATE KEY IGNORE"))
        .isEqualTo(1);
    assertThat(
            count(
                "UPSERT INTO t VALUES (1, 'x'), (1, 'y'), (4, 'd') ON DUPLICATE KEY UPDATE n = n + ?",
                5))
        .isEqualTo(3);
    assertThat(count("UPSERT INTO t VALUES (2), (5) ON DUPLICATE KEY UPDATE_ONLY a = a || 'z'"))
        .isEqualTo(1);
    assertThat(rows("SELECT * FROM t")).isEqualTo("1,a,11;2,bz,2;3,c,7;4,d,7");
    fails("42Z18", "UPSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE k = 2");
    fails("42Z22", "UPSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE n = SUM(n)");
  }

  @Test
  void aCompareAndSetThatFailsCountsNothingAndLeavesNoEvent() throws SQLException {
    String set =
        "UPSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE n = CASE WHEN n = ? THEN 5 ELSE n END";
    assertThat(count(set, 0)).isZero();
    assertThat(count(set, 1)).isEqualTo(1);
    assertThat(rows("SELECT \"CDC JSON\" FROM c"))
        .isEqualTo("{\"event_type\":\"upsert\",\"change_image\":{\"N\":5}}");
  }

  @Test
  void aTransactionSeesItsOwnWritesAndLosesNoUpdate() throws SQLException {
    session.autoCommit(false);
    run("UPDATE t SET n = n + 1 WHERE k = 1");
    assertThat(rows("SELECT SUM(n) FROM t")).isEqualTo("4");
    try (Session other = newSession(1 << 20)) {
      assertThat(text(other.prepare("SELECT SUM(n) FROM t").execute())).isEqualTo("3");
      other.prepare("UPDATE t SET n = n + 10 WHERE k = 1").execute();
    }
    assertThatThrownBy(session::commit)
        .isInstanceOf(java.sql.SQLTransactionRollbackException.class);
    run("DELETE FROM t");
    session.rollback();
    assertThat(rows("SELECT n FROM t")).isEqualTo("11;2");
  }

  @Test
  void cdcObjectsAndSystemTablesAreReadOnly() {
    fails("42000", "UPSERT INTO c VALUES (1, '{}')");
    fails("42000", "DELETE FROM system.cdc_stream");
    fails("42000", "CREATE TABLE system.mine (k INTEGER PRIMARY KEY)");
    fails("42M03", "ALTER TABLE c ADD x VARCHAR");
  }
}
