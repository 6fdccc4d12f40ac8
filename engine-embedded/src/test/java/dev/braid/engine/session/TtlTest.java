package dev.braid.engine.session;

import static dev.braid.engine.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TtlTest extends SqlFixture {
  private static final String COLUMNS = "(k INTEGER PRIMARY KEY, a VARCHAR, b INTEGER) ";

  private void create(String definition) throws SQLException {
    run("CREATE TABLE t " + definition, "CREATE CDC c ON t");
    tick();
  }

  private String operations() throws SQLException {
    return rows("SELECT OPERATION(), k FROM c ORDER BY LSN()");
  }

  private String expiries(String scopes) throws SQLException {
    return rows("SELECT /*+ CDC_INCLUDE("
            + scopes
            + ") */ \"CDC JSON\" FROM c WHERE OPERATION() = 'TTL_DELETE'")
        .replace('"', '\'');
  }

  @Test
  void aLifetimeMayBeWrittenWithItsUnit() throws SQLException {
    create(COLUMNS + "TTL = '2 Days'");
    run("UPSERT INTO t (k) VALUES (1)");
    pass(Duration.ofHours(47));
    assertThat(rows("SELECT k FROM t")).isEqualTo("1");
    pass(Duration.ofHours(1));
    assertThat(rows("SELECT COUNT(*) FROM t")).isEqualTo("0");

    fails("22023", "ALTER TABLE t SET TTL = '0s'").hasMessageContaining("TTL cannot be 0s");
    fails("22023", "ALTER TABLE t SET TTL = '999999999 weeks'");
    fails("22023", "ALTER TABLE t SET TTL = '1 month'").hasMessageContaining("days or weeks");
  }

  @Test
  void anExpiredRowGivesOneEventWithItsWholePreImageOverAllFamilies() throws SQLException {
    create("(k INTEGER PRIMARY KEY, \"c1\" VARCHAR, \"c2\" VARCHAR, f2.b INTEGER) TTL=3");
    run("UPSERT INTO t VALUES (1, 'v1', 'v2')", "UPSERT INTO t (k, b) VALUES (2, 7)");
    pass(Duration.ofSeconds(6));
    run("ALTER TABLE t COMPACT", "ALTER TABLE t COMPACT");

    assertThat(expiries("PRE, POST, CHANGE"))
        .isEqualTo(
            "{'event_type':'ttl_delete','pre_image':{'c1':'v1','c2':'v2'},'post_image':{}};"
                + "{'event_type':'ttl_delete','pre_image':{'F2.B':7},'post_image':{}}");
    assertThat(expiries("CHANGE"))
        .isEqualTo("{'event_type':'ttl_delete'};{'event_type':'ttl_delete'}");
    assertThat(operations()).isEqualTo("INSERT,1;INSERT,2;TTL_DELETE,1;TTL_DELETE,2");
    assertThat(rows("SELECT DISTINCT PHOENIX_ROW_TIMESTAMP() = NOW() FROM c WHERE LSN() > 2"))
        .isEqualTo("true");
  }

  @Test
  void aTtlOfZeroMeansNoExpiry() throws SQLException {
    run("CREATE TABLE kept (k INTEGER PRIMARY KEY) TTL = 0", "UPSERT INTO kept VALUES (1)");
    tick();
    assertThat(rows("SELECT k FROM kept")).isEqualTo("1");
    fails("22023", "ALTER TABLE kept SET TTL = -1").hasMessageContaining("0 or NONE");
  }

  @Test
  void anExpiryOutlivesTheLookbackOfItsRowsOlderEvents() throws SQLException {
    create(COLUMNS + "TTL=3, \"phoenix.max.lookback.age.seconds\"=2");
    run("UPSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2)", "DELETE FROM t WHERE k = 2");
    pass(Duration.ofSeconds(6));
    run("ALTER TABLE t COMPACT");

    assertThat(operations()).isEqualTo("TTL_DELETE,1");
  }

  @Test
  void aRowLivesFromItsLastWriteAndThenVanishesFromEveryStatement() throws SQLException {
    create(COLUMNS + "TTL=3, SALT_BUCKETS=3");
    run("UPSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)");
    pass(Duration.ofMillis(2999));
    run("UPSERT INTO t (k, b) VALUES (2, 20)");
    assertThat(rows("SELECT COUNT(*) FROM t")).isEqualTo("3");
    pass(Duration.ofMillis(1));

    assertThat(rows("SELECT * FROM t")).isEqualTo("2,b,20");
    assertThat(rows("SELECT * FROM t WHERE k = 1")).isEmpty();
    assertThat(count("UPDATE t SET b = b + 1")).isEqualTo(1);
    assertThat(count("DELETE FROM t WHERE a = 'c'")).isZero();
    run(
        "INSERT INTO t (k) VALUES (1)",
        "UPSERT INTO t VALUES (3, 'new', 0) ON DUPLICATE KEY IGNORE");
    assertThat(rows("SELECT * FROM t")).isEqualTo("1,null,null;2,b,21;3,new,0");
  }

  @Test
  void aConditionExpiresARowAtOnceWhateverItsFamilies() throws SQLException {
    create("(k INTEGER PRIMARY KEY, a VARCHAR, f2.b INTEGER) TTL='B < 0'");
    run(
        "UPSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', NULL)",
        "UPSERT INTO t (k, b) VALUES (1, -1)");

    assertThat(rows("SELECT k FROM t")).isEqualTo("2;3");
    await().until(() -> !expiries("PRE").isEmpty());
    assertThat(expiries("PRE"))
        .isEqualTo("{'event_type':'ttl_delete','pre_image':{'A':'a','F2.B':-1}}");
    assertThat(operations()).endsWith("UPDATE,1;TTL_DELETE,1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "'B < 0'"})
  void aWriteOverAnExpiredRowGivesItsExpiryFirstInAnEarlierCommit(String ttl) throws SQLException {
    create(COLUMNS + "TTL=" + ttl);
    run("UPSERT INTO t VALUES (1, 'a', -1)");
    pass(Duration.ofSeconds(5));
    run("UPSERT INTO t (k, b) VALUES (1, 5)");

    assertThat(rows("SELECT * FROM t")).isEqualTo("1,null,5");
    assertThat(operations()).isEqualTo("INSERT,1;TTL_DELETE,1;INSERT,1");
    assertThat(rows("SELECT COUNT(DISTINCT COMMIT_TIMESTAMP()) FROM c WHERE k = 1")).isEqualTo("3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "d <= NOW()",
        "NOT CURRENT_TIMESTAMP < d OR k = 99",
        "CURRENT_DATE() - d >= 0 AND k > 0",
        "TO_NUMBER(CURRENT_TIME()) - TO_NUMBER(PHOENIX_ROW_TIMESTAMP()) >= k * 10000"
      })
  void aConditionOnTheTimeExpiresARowAtItsVeryMillisecond(String condition) throws SQLException {
    create("(k INTEGER PRIMARY KEY, d DATE) TTL='" + condition + "'");
    count(
        "UPSERT INTO t VALUES (1, ?), (2, ?)",
        now.get().plusSeconds(10),
        now.get().plusSeconds(20));
    pass(Duration.ofMillis(9999));
    assertThat(rows("SELECT k FROM t")).isEqualTo("1;2");
    pass(Duration.ofMillis(1));
    assertThat(rows("SELECT k FROM t")).isEqualTo("2");
    await().until(() -> operations().endsWith("TTL_DELETE,1"));
  }

  @Test
  void aTransactionFailsIfARowThatItReadHasExpiredButNotIfItFoundItExpired() throws SQLException {
    create(COLUMNS + "TTL=3");
    run("UPSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2)");
    session.autoCommit(false);
    run("UPDATE t SET b = b + 1 WHERE k = 1");
    pass(Duration.ofSeconds(3));
    assertThatThrownBy(session::commit).hasMessageContaining("expired");

    run("INSERT INTO t VALUES (2, 'again', 0)", "ALTER TABLE t COMPACT");
    session.commit();
    assertThat(rows("SELECT * FROM t")).isEqualTo("2,again,0");
  }

  @Test
  void aNewTtlAppliesToTheRowsThereAreAndBringsNoneBack() throws SQLException {
    create(COLUMNS);
    run("UPSERT INTO t VALUES (1, 'a', 1)");
    pass(Duration.ofSeconds(10));
    run("UPSERT INTO t VALUES (2, 'b', 2)");
    pass(Duration.ofSeconds(2));
    run("UPSERT INTO t VALUES (3, 'c', 3), (4, 'd', 4)", "ALTER TABLE t SET TTL = 5");
    assertThat(rows("SELECT k FROM t")).isEqualTo("2;3;4");

    pass(Duration.ofSeconds(3));
    run("ALTER TABLE t SET TTL = 'b = 4'", "ALTER TABLE t SET TTL = NONE");
    pass(Duration.ofDays(1));
    run("ALTER TABLE t COMPACT");
    assertThat(rows("SELECT k FROM t")).isEqualTo("3");
    assertThat(rows("SELECT k FROM c WHERE LSN() > 4 AND OPERATION() = 'TTL_DELETE' ORDER BY k"))
        .isEqualTo("1;2;4");
    assertThat(rows("SELECT COUNT(*) FROM c")).isEqualTo("7");
  }

  /** The background may remove the first row before the snapshot's timestamp or after it. */
  @Test
  void aSnapshotHasExactlyTheRowsWhoseExpiriesFollowItBeforeAndAfterTheSweep() throws SQLException {
    create(COLUMNS + "TTL=3");
    run("UPSERT INTO t VALUES (0, 'a', 0)");
    pass(Duration.ofSeconds(3));
    run("ALTER TABLE t COMPACT", "UPSERT INTO t VALUES (1, 'a', 1)");
    pass(Duration.ofSeconds(2));
    run("UPSERT INTO t VALUES (2, 'b', 2)");
    pass(Duration.ofSeconds(2));
    String asOf = rows("SELECT RESOLVED_TIMESTAMP()");
    String snapshot = "SELECT /*+ CDC_SNAPSHOT(" + asOf + ") */ k FROM c ORDER BY k";
    String before = rows(snapshot);

    pass(Duration.ofSeconds(2));
    run("ALTER TABLE t COMPACT");
    assertThat(rows("SELECT k FROM c WHERE COMMIT_TIMESTAMP() > " + asOf + " ORDER BY k"))
        .isIn("1;2", "2")
        .isEqualTo(before)
        .isEqualTo(rows(snapshot));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          22023 | -1                   | seconds from 1
          42703 | 'x < 0'              | In the TTL condition of T: There is no column X
          22005 | 'b + 1'              | a condition
          42P00 | 'b <'                | ends too early
          42P00 | 'b < ?'              | no parameters
          0A000 | 'HOUR(NOW()) = b'    | false again
          0A000 | 'NOW() < NOW() + b'  | false again
          0A000 | 'RESOLVED_TIMESTAMP() > b' | outlasts
          """)
  void aWrongTtlIsRefusedWithItsCause(String sqlState, String ttl, String cause)
      throws SQLException {
    fails(sqlState, "CREATE TABLE t " + COLUMNS + "TTL=" + ttl).hasMessageContaining(cause);
    create(COLUMNS);
    fails(sqlState, "ALTER TABLE t SET TTL=" + ttl).hasMessageContaining(cause);
  }

  @Test
  void aConditionKeepsItsColumnsAndARowThatItCannotJudge() throws SQLException {
    create(COLUMNS + "TTL='1 / b > 0'");
    fails("22023", "ALTER TABLE t DROP COLUMN b").hasMessageContaining("uses B");
    run("ALTER TABLE t DROP COLUMN a", "UPSERT INTO t VALUES (1, 0), (2, 1)");
    assertThat(rows("SELECT k FROM t")).isEqualTo("1");
  }
}
