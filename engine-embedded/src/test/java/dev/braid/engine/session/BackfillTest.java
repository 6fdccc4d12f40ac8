package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackfillTest extends SqlFixture {
  @BeforeEach
  void createTable() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) TTL=10", "CREATE CDC c ON t");
    tick();
    fill("t", 2000);
  }

  private String eventsOfRow(int key) throws SQLException {
    return rows(
            "SELECT /*+ CDC_INCLUDE(CHANGE) */ ORIGIN(), JSON_QUERY(\"CDC JSON\", '$.change_image') FROM c WHERE k = ?",
            key)
        .replaceAll("[\" ]", "");
  }

  @Test
  void rowsGetTheirValuesInSmallMarkedCommits() throws SQLException {
    run(
        "ALTER TABLE t ADD d VARCHAR NOT NULL DEFAULT 'x', u BIGINT USING v * 2, both INTEGER DEFAULT 0 USING k, plain DATE");
    run("UPSERT INTO t (k, v) VALUES (-1, 5)");

    assertThat(rows("SELECT * FROM t WHERE k IN (-1, 7)"))
        .isEqualTo("-1,5,x,null,0,null;7,7,x,14,7,null");
    assertThat(eventsOfRow(7)).isEqualTo("WRITE,{V:7};BACKFILL,{D:x,U:14,BOTH:7}");
    assertThat(
            rows(
                "SELECT COUNT(*), COUNT(DISTINCT COMMIT_TIMESTAMP()) FROM c WHERE ORIGIN() = 'BACKFILL'"))
        .isEqualTo("2000,4");
  }

  @Test
  void aBackfillDoesNotLengthenARowsLife() throws SQLException {
    pass(Duration.ofSeconds(9));
    run("ALTER TABLE t ADD d INTEGER DEFAULT 1");
    pass(Duration.ofSeconds(1));
    assertThat(rows("SELECT COUNT(*) FROM t")).isEqualTo("0");
  }

  @ParameterizedTest
  @CsvSource({
    "22012, n INTEGER USING 1500 / (1500 - k)",
    "23018, 'n INTEGER NOT NULL USING NULLIF(1500 - k, 0) / 1500'"
  })
  void aBackfillThatFailsIsTakenBackByFurtherEvents(String sqlState, String column)
      throws SQLException {
    fails(sqlState, "ALTER TABLE t ADD " + column);

    assertThat(rows("SELECT * FROM t WHERE k = 0")).isEqualTo("0,0");
    assertThat(eventsOfRow(0)).isEqualTo("WRITE,{V:0};BACKFILL,{N:1};BACKFILL,{N:null}");
    assertThat(eventsOfRow(1999)).isEqualTo("WRITE,{V:1999}");
    run("ALTER TABLE t ADD n INTEGER");
    assertThat(rows("SELECT COUNT(n) FROM t")).isEqualTo("0");
  }

  @Test
  void notNullHoldsOnceTheRowsHaveTheirValues() throws SQLException {
    fails("23018", "ALTER TABLE t ADD n INTEGER NOT NULL")
        .hasMessageContaining("Give it a DEFAULT");
    fails("42703", "ALTER TABLE t ADD n INTEGER USING nope");
    run("ALTER TABLE t ADD n INTEGER NOT NULL USING v", "UPSERT INTO t (k, v) VALUES (1, 9)");
    fails("23018", "UPSERT INTO t (k, v) VALUES (-1, 9)");
  }
}
