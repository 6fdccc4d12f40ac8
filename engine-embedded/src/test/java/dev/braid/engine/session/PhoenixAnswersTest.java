package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.type.DataType;
import dev.braid.core.type.ImageDialect;
import dev.braid.core.type.SqlType;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

/** Answers that Phoenix 5.3.2 was seen to give, beyond those in the recordings. */
class PhoenixAnswersTest extends SqlFixture {

  @Test
  void imagesShowUnsignedInstantsAndJsonNumbersAsPhoenixDoes() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, d UNSIGNED_DATE, t UNSIGNED_TIME, s UNSIGNED_TIMESTAMP, j JSON)",
        "CREATE CDC c ON t INCLUDE (POST)",
        "UPSERT INTO t VALUES (1, '2024-03-05', '1970-01-01 10:11:12', '2024-03-05 01:02:03.4', '{\"a\":[1.50,1e3]}')");

    assertThat(rows("SELECT \"CDC JSON\" FROM c"))
        .contains(
            "\"D\":1709596800000,", "\"T\":\"10:11:12\"", "\"S\":1709600523400,", "[1.5, 1000.0]");
    assertThat(
            DataType.of(SqlType.UNSIGNED_DATE)
                .parseImage("1709596800000", new ImageDialect(ZoneOffset.UTC)))
        .isEqualTo(Instant.parse("2024-03-05T00:00:00Z"));
  }

  @Test
  void nullComesFirstInADescendingKeyAndOrder() throws SQLException {
    run(
        "CREATE TABLE t (a VARBINARY_ENCODED, b DECIMAL, v INTEGER CONSTRAINT pk PRIMARY KEY (a DESC, b DESC))",
        "CREATE CDC c ON t",
        "UPSERT INTO t VALUES (X'01', 1.5, 5), (X'FF', 1, 2), (X'FEFF', 1, 3)",
        "UPSERT INTO t VALUES (X'01', NULL, 4), (NULL, 2, 1)");

    assertThat(rows("SELECT v FROM t")).isEqualTo("1;2;3;4;5");
    assertThat(rows("SELECT v FROM t WHERE a IS NULL")).isEqualTo("1");
    assertThat(rows("SELECT v FROM t ORDER BY a, b")).isEqualTo("1;4;5;3;2");
    assertThat(rows("SELECT b FROM t ORDER BY b DESC")).isEqualTo("null;2;1.5;1;1");
    assertThat(rows("SELECT b FROM c ORDER BY PHOENIX_ROW_TIMESTAMP(), a DESC, b DESC"))
        .isEqualTo("2;1;1;null;1.5");
    fails("23018", "UPSERT INTO t VALUES (NULL, NULL, 0)");
  }

  @Test
  void aCdcObjectAnswersAsPhoenixDoes() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)",
        "CREATE CDC c ON t INCLUDE (PRE)",
        "UPSERT INTO t VALUES (1, 1), (3, 1), (4, 1)");

    assertThat(rows("SELECT /*+ CDC_INCLUDE() */ \"CDC JSON\" FROM c LIMIT 1"))
        .isEqualTo("{\"event_type\":\"upsert\",\"pre_image\":{}}");
    assertThat(rows("SELECT k FROM c ORDER BY PARTITION_ID() DESC")).isEqualTo("4;3;1");
    assertThat(rows("SELECT AVG(k) FROM c")).isEqualTo("2.6666");
    assertThat(
            rows(
                "SELECT column_name, column_family, data_type, ordinal_position, key_seq, column_count FROM system.catalog WHERE table_name = 'C'"))
        .isEqualTo("null,null,null,null,null,2;CDC JSON,0,12,2,null,null;K,null,4,1,1,null");
    assertThat(rows("SELECT index_state, index_type FROM system.catalog WHERE table_type = 'i'"))
        .isEqualTo("a,3");
  }

  @Test
  void onlyASplitPointOfANewTableIsFilledToAWholeKey() throws SQLException {
    run(
        "CREATE TABLE t (a VARCHAR, b INTEGER NOT NULL CONSTRAINT pk PRIMARY KEY (a, b)) SPLIT ON ('m', ('t', 5))",
        "CREATE CDC c ON t",
        "ALTER TABLE t SPLIT AT ('m')");
    String starts =
        "SELECT DISTINCT partition_start_key FROM system.cdc_stream WHERE partition_end_time IS NULL";

    assertThat(rows(starts)).isEqualTo("null;0x6d0000000000;0x740080000005");
    run("ALTER TABLE t MERGE ('a'), ('m')", "ALTER TABLE t SPLIT AT ('b')");
    assertThat(rows(starts)).isEqualTo("null;0x62;0x740080000005");
  }

  @Test
  void everydayMistakesHavePhoenixsStates() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR(3), d DATE)",
        "CREATE TABLE u (k INTEGER PRIMARY KEY)",
        "CREATE CDC c ON t");

    fails("42I01", "SELECT x.k FROM t");
    fails("42I01", "UPSERT INTO t (k, f.v) VALUES (1, 'a')");
    fails("INT04", "SELECT k FROM t ORDER BY 5");
    fails("42P00", "SELECT PARTITION_ID(), * FROM c");
    fails("22005", "SELECT k FROM c WHERE PHOENIX_ROW_TIMESTAMP() > '2020-01-01'");
    fails("22008", "UPSERT INTO t VALUES (1, v)");
    fails("22005", "UPSERT INTO t (k, d) VALUES (1, 'junk')");
    fails("22003", "UPSERT INTO t VALUES (1, '😀😀')");
    fails("42913", "DROP CDC c ON u");
    fails("42896", "CREATE TABLE x (k INTEGER PRIMARY KEY, v VARBINARY ARRAY)");
    fails("43A13", "CREATE TABLE x (k VARBINARY PRIMARY KEY DESC)");
    fails("42J03", "CREATE TABLE x (k VARBINARY, l VARCHAR CONSTRAINT pk PRIMARY KEY (k, l))");
  }

  @Test
  void anImmutableRowStoresOnlyANullThatReplacesAValue() throws SQLException {
    run(
        "CREATE IMMUTABLE TABLE t (k INTEGER PRIMARY KEY, a INTEGER, b INTEGER)",
        "CREATE CDC c ON t INCLUDE (CHANGE)",
        "UPSERT INTO t VALUES (1, NULL, 1)",
        "UPSERT INTO t (k, b) VALUES (1, NULL)");

    assertThat(rows("SELECT JSON_QUERY(\"CDC JSON\", '$.change_image') FROM c"))
        .isEqualTo("{\"B\": 1};{\"B\": null}");
    fails("42Z19", "UPSERT INTO t VALUES (1, 1, 1) ON DUPLICATE KEY IGNORE");
  }

  @Test
  void aTransactionCountsEachKeyOfAnUpsertSelectOnce() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    fill("t", 3);
    session.autoCommit(false);

    assertThat(count("UPSERT INTO t SELECT 45, v FROM t")).isEqualTo(1);
  }

  @Test
  void groupsFollowTheKeysDirection() throws SQLException {
    run(
        "CREATE TABLE t (a VARCHAR, b INTEGER CONSTRAINT pk PRIMARY KEY (a, b DESC))",
        "UPSERT INTO t VALUES ('a', 1), ('a', 9), ('b', 1)");

    assertThat(rows("SELECT b, COUNT(*) FROM t GROUP BY b")).isEqualTo("9,1;1,2");
    assertThat(rows("SELECT DISTINCT a, b FROM t")).isEqualTo("a,9;a,1;b,1");
    assertThat(count("DELETE FROM t WHERE (a, b) IN (('a', 1), ('q', 1))")).isEqualTo(1);
  }

  @Test
  void bytesCanBeWrittenAsBits() throws SQLException {
    assertThat(rows("SELECT B'00000001 11111111'")).isEqualTo("0x01ff");
    fails("42P00", "SELECT B'01'");
  }
}
