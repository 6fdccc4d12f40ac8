package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueryTest extends SqlFixture {
  @BeforeEach
  void createRows() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, g VARCHAR, n BIGINT, d DECIMAL(6,2))",
        "INSERT INTO t VALUES (1, 'b', 10, 1.10), (2, 'a', NULL, 2.20), (3, 'b', 10, NULL), (4, NULL, 5, 0.20)");
  }

  @Test
  void aggregatesSkipNulls() throws SQLException {
    assertThat(
            rows(
                "SELECT COUNT(*), COUNT(n), COUNT(DISTINCT n), SUM(n), SUM(DISTINCT n), MIN(g), MAX(d), SUM(d), AVG(k) FROM t"))
        .isEqualTo("4,3,2,25,15,a,2.20,3.50,2.5");
  }

  @Test
  void noRowsMakeOneTotalAndNoGroups() throws SQLException {
    assertThat(rows("SELECT COUNT(*), SUM(n), AVG(n), MAX(g) FROM t WHERE k > 9"))
        .isEqualTo("0,null,null,null");
    assertThat(rows("SELECT g, COUNT(*) FROM t WHERE k > 9 GROUP BY g")).isEmpty();
  }

  @Test
  void aSumOverflowsOnlyIfItsResultDoes() throws SQLException {
    run(
        "UPDATE t SET n = CASE WHEN k < 3 THEN 9223372036854775807 WHEN k = 3 THEN -9223372036854775807 END");
    assertThat(rows("SELECT SUM(n) FROM t")).isEqualTo("9223372036854775807");
    fails("22003", "SELECT SUM(n) FROM t WHERE k < 3");
  }

  @Test
  void groupsAreNamedByExpressionAliasOrPlace() throws SQLException {
    assertThat(rows("SELECT t.g, COUNT(*) FROM t GROUP BY g")).isEqualTo("null,1;a,1;b,2");
    assertThat(rows("SELECT k % 2 AS odd, SUM(k) total FROM t GROUP BY odd HAVING total > 4"))
        .isEqualTo("0,6");
    assertThat(rows("SELECT UPPER(g), MAX(k) FROM t GROUP BY 1 ORDER BY COUNT(*) DESC, 2"))
        .isEqualTo("B,3;A,2;null,4");
    assertThat(rows("SELECT k % 2 + 10 FROM t GROUP BY k % 2")).isEqualTo("10;11");
  }

  @Test
  void misplacedAggregatesAndColumnsAreRefused() {
    fails("42Y27", "SELECT g, n FROM t GROUP BY g");
    fails("42Y27", "SELECT * FROM t HAVING COUNT(*) > 1");
    fails("42Y26", "SELECT k FROM t WHERE COUNT(*) > 1");
    fails("42Y26", "SELECT SUM(MAX(k)) FROM t");
    fails("42Y26", "SELECT COUNT(*) FROM t GROUP BY 1");
    fails("42703", "SELECT x + 1 AS x FROM t GROUP BY x");
    fails("INT04", "SELECT k FROM t ORDER BY 2");
    fails("42890", "SELECT DISTINCT g FROM t ORDER BY n");
  }

  @Test
  void nullSortsFirstUnlessToldOtherwise() throws SQLException {
    assertThat(rows("SELECT k FROM t ORDER BY n, k DESC")).isEqualTo("2;4;3;1");
    assertThat(rows("SELECT k FROM t ORDER BY n DESC")).isEqualTo("2;1;3;4");
    assertThat(rows("SELECT k FROM t ORDER BY n NULLS LAST")).isEqualTo("4;1;3;2");
    assertThat(rows("SELECT k FROM t ORDER BY n DESC NULLS FIRST")).isEqualTo("2;1;3;4");
    assertThat(rows("SELECT -k AS k FROM t ORDER BY k")).isEqualTo("-4;-3;-2;-1");
  }

  @Test
  void distinctAndSlicesApplyInOrder() throws SQLException {
    assertThat(rows("SELECT DISTINCT g, n FROM t")).isEqualTo("null,5;a,null;b,10");
    assertThat(rows("SELECT DISTINCT g FROM t ORDER BY g DESC LIMIT ? OFFSET ?", 1, 1))
        .isEqualTo("b");
    assertThat(rows("SELECT k FROM t OFFSET 1 ROW FETCH NEXT 2 ROWS ONLY")).isEqualTo("2;3");
    assertThat(rows("SELECT k FROM t ORDER BY n LIMIT 0")).isEmpty();
    fails("22003", "SELECT k FROM t LIMIT ?", -1);
  }

  @Test
  void keyConditionsSeek() throws SQLException {
    run(
        "CREATE TABLE p (a VARCHAR NOT NULL, b INTEGER NOT NULL, v INTEGER CONSTRAINT pk PRIMARY KEY (a, b DESC)) SALT_BUCKETS = 4");
    Map<String, String> ways =
        Map.of(
            "a =  'x' AND b = 1",
            "POINT LOOKUP ON 1 KEY",
            "a IN ('x', 'y') AND b IN (1, 2, 3)",
            "POINT LOOKUP ON 6 KEYS",
            "(a, b) IN (('x', 1), ('y', 2))",
            "POINT LOOKUP ON 2 KEYS",
            "a = 'x' AND v = 1",
            "RANGE SCAN",
            "a LIKE 'x%'",
            "RANGE SCAN",
            "'x' < a",
            "RANGE SCAN",
            "a = 'x' OR a BETWEEN 'y' AND 'z'",
            "SKIP SCAN ON 2 RANGES",
            "(a, b) > ('x', 1)",
            "SKIP SCAN ON 2 RANGES",
            "a = 'x' OR v = 1",
            "FULL SCAN",
            "b = 1",
            "FULL SCAN");
    for (Map.Entry<String, String> way : ways.entrySet()) {
      assertThat(plan("SELECT * FROM p WHERE " + way.getKey()))
          .startsWith(way.getValue() + " OVER P");
    }
    assertThat(plan("SELECT * FROM p ORDER BY a, b DESC, v")).isEqualTo("FULL SCAN OVER P");
    assertThat(plan("SELECT * FROM p WHERE a = ? ORDER BY b", "x"))
        .isEqualTo("RANGE SCAN OVER P IN REVERSE;FILTER BY (A = :1)");
    assertThat(plan("SELECT * FROM p ORDER BY a, b LIMIT 3"))
        .contains("SORT TOP 3 BY B WITHIN EACH A");
    assertThat(plan("DELETE FROM p WHERE a = 'x'"))
        .startsWith("RANGE SCAN")
        .endsWith("DELETE FROM P");
  }

  @Test
  void whatMustBeHeldHasAMemoryLimitAndWhatStreamsHasNone() throws SQLException {
    run("CREATE TABLE big (k INTEGER PRIMARY KEY, v INTEGER)");
    fill("big", 20_000);
    session.close();
    session = newSession(1 << 20);
    fails("50M01", "SELECT k FROM big ORDER BY v").hasMessageContaining("memory limit of 1 MiB");
    fails("50M01", "SELECT DISTINCT v FROM big");
    fails("50M01", "SELECT v FROM big GROUP BY v");
    fails("50M01", "SELECT COUNT(DISTINCT v) FROM big");
    assertThat(rows("SELECT k FROM big ORDER BY v DESC LIMIT 2 OFFSET 1")).isEqualTo("19998;19997");
    assertThat(rows("SELECT k FROM big ORDER BY k DESC")).endsWith("2;1;0");
    assertThat(rows("SELECT MAX(v) FROM big")).isEqualTo("19999");
  }

  @Test
  void aResultStreamsFromTheMomentOfItsQueryAndNeverEndsEarlyInSilence() throws SQLException {
    Result before = session.prepare("SELECT k FROM t WHERE k IN (1, 4, 5)").execute();
    run("DELETE FROM t WHERE k = 4", "UPSERT INTO t VALUES (5)");
    assertThat(text(before)).isEqualTo("1;4");

    Rows failing = (Rows) session.prepare("SELECT 1 / (2 - k) FROM t").execute();
    assertThat(failing.next()).isTrue();
    assertThatThrownBy(failing::next).hasMessageContaining("Division by zero");
    assertThatThrownBy(failing::next).hasMessageContaining("has failed");
  }

  @Test
  void preparedStatementsFollowSchemaChanges() throws SQLException {
    Prepared all = session.prepare("SELECT * FROM t WHERE k = ?");
    Prepared write = session.prepare("UPSERT INTO t (k, d) VALUES (?, ?)");
    run("ALTER TABLE t DROP COLUMN g, n", "ALTER TABLE t ADD x VARCHAR");
    write.execute(1, 7);
    assertThat(text(all.execute(1))).isEqualTo("1,7.00,null");
    run("DROP TABLE t", "CREATE TABLE t (d DOUBLE, k BIGINT PRIMARY KEY)");
    write.execute(1, 7);
    assertThat(text(all.execute(1))).isEqualTo("7.0,1");
  }

  @Test
  void aStatementDescribesItselfBeforeItRuns() throws SQLException {
    Prepared query =
        session.prepare(
            "SELECT g AS label, COUNT(*) FROM t WHERE k = ? AND ? < d GROUP BY g LIMIT ?");
    assertThat(query.columns())
        .extracting(column -> column.label() + " " + column.name() + " " + column.type())
        .containsExactly("LABEL G VARCHAR", "COUNT(1) COUNT(1) BIGINT");
    assertThat(query.parameterTypes()).hasToString("[INTEGER, DECIMAL(6,2), BIGINT]");
    assertThat(session.prepare("UPDATE t SET g = ? WHERE k IN (?, 2)").parameterTypes())
        .hasToString("[VARCHAR, INTEGER]");
    assertThat(session.prepare("UPSERT INTO t (n, k) VALUES (?, ?)").parameterTypes())
        .hasToString("[BIGINT, INTEGER]");
  }

  @Test
  void columnsAreFoundThroughTablesAndFamilies() throws SQLException {
    run(
        "CREATE TABLE s.f (k INTEGER PRIMARY KEY, a.v INTEGER, b.v INTEGER, b.w INTEGER, c CHAR(3))",
        "UPSERT INTO s.f VALUES (1, 2, 3, 4, 'x')");
    assertThat(rows("SELECT a.v, f.b.v, w, s.f.k, \"0\".c FROM s.f WHERE c = 'x  '"))
        .isEqualTo("2,3,4,1,x");
    assertThat(rows("SELECT b.*, x.k FROM s.f x")).isEqualTo("3,4,1");
    fails("42702", "SELECT v FROM s.f").hasMessageContaining("[A.V, B.V]");
    fails("42I01", "SELECT z.* FROM s.f");
  }

  @Test
  void anUnknownNameComesWithItsPlaceAndTheNearestKnown() throws SQLException {
    run("CREATE TABLE orders (id INTEGER PRIMARY KEY, status VARCHAR, \"camelCase\" VARCHAR)");
    fails("42M03", "SELECT * FROM ordres")
        .hasMessageEndingWith("Did you mean ORDERS? (line 1, column 15)");
    fails("42703", "SELECT id,\n  staus FROM orders")
        .hasMessageEndingWith("Did you mean STATUS? (line 2, column 3)");
    fails("42703", "SELECT camelCase FROM orders")
        .hasMessageContaining("Did you mean \"camelCase\"?");
    fails("42F01", "SELECT UPER(status) FROM orders").hasMessageContaining("Did you mean UPPER?");
    fails("42F01", "SELECT LSN() FROM orders").hasMessageContaining("needs a CDC object");
    fails("42M03", "SELECT * FROM system.cdc_streams")
        .hasMessageContaining("Did you mean SYSTEM.CDC_STREAM?");
  }
}
