package dev.braid.engine.jdbc;

import static dev.braid.engine.jdbc.Scratch.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The engine's own answer in each place where it differs from Phoenix on purpose. */
class PhoenixDifferencesTest {
  private Scratch db;

  @BeforeEach
  void createTable() throws SQLException {
    db = new Scratch();
    db.run("CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR, b INTEGER)", "CREATE CDC c ON t");
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  @Test
  void withNoIncludeEventsHaveAllThreeImages() throws SQLException {
    db.run("UPSERT INTO t VALUES (1, 'a', 10)", "UPSERT INTO t (k, b) VALUES (1, 11)");
    assertEvents(
        "SELECT \"CDC JSON\" FROM c",
        "{event_type:'upsert',pre_image:{},post_image:{A:'a',B:10},change_image:{A:'a',B:10}}",
        "{event_type:'upsert',pre_image:{A:'a',B:10},post_image:{A:'a',B:11},change_image:{B:11}}");
  }

  @Test
  void createCdcAcceptsIndexProperties() throws SQLException {
    db.run(
        "DROP CDC c ON t",
        "CREATE CDC c ON t INCLUDE (POST) SALT_BUCKETS=4, UPDATE_CACHE_FREQUENCY=1000, COLUMN_ENCODED_BYTES=0",
        "UPSERT INTO t VALUES (1, 'a', 1)");
    assertEvents("SELECT \"CDC JSON\" FROM c", "{event_type:'upsert',post_image:{A:'a',B:1}}");
    assertThat(
            db.rows(
                "SELECT SALT_BUCKETS FROM SYSTEM.CATALOG WHERE TABLE_NAME = 'PHOENIX_CDC_INDEX_C' AND TABLE_TYPE IS NOT NULL"))
        .containsExactly("4");
  }

  @Test
  void ifExistsAndIfNotExistsDoWhatTheySay() throws SQLException {
    db.run(
        "UPSERT INTO t VALUES (1, 'a', 1)",
        "CREATE CDC IF NOT EXISTS c ON t",
        "DROP CDC IF EXISTS nope ON t");
    assertThat(db.rows("SELECT k FROM c")).containsExactly("1");
    db.run("DROP CDC IF EXISTS c ON t", "DROP CDC IF EXISTS c ON t");
    assertFails("42M03", () -> db.rows("SELECT k FROM c"));
  }

  @Test
  void anUpsertOfOnlyTheKeyGivesAnEvent() throws SQLException {
    db.run(
        "UPSERT INTO t (k) VALUES (1)",
        "UPSERT INTO t VALUES (2, 'a', 10)",
        "UPSERT INTO t (k) VALUES (2)");
    assertEvents(
        "SELECT /*+ CDC_INCLUDE(POST, CHANGE) */ \"CDC JSON\" FROM c",
        "{event_type:'upsert',post_image:{},change_image:{}}",
        "{event_type:'upsert',post_image:{A:'a',B:10},change_image:{A:'a',B:10}}",
        "{event_type:'upsert',post_image:{A:'a',B:10},change_image:{}}");
    assertThat(db.rows("SELECT k FROM c LIMIT 2 OFFSET 1")).containsExactly("2", "2");
  }

  @Test
  void imagesHoldDefaults() throws SQLException {
    db.run(
        "CREATE TABLE d (k INTEGER PRIMARY KEY, a VARCHAR, b INTEGER DEFAULT 7)",
        "CREATE CDC dc ON d INCLUDE (POST)",
        "UPSERT INTO d (k, a) VALUES (1, 'a')");
    assertEvents("SELECT \"CDC JSON\" FROM dc", "{event_type:'upsert',post_image:{A:'a',B:7}}");
  }

  @Test
  void aDeleteThenAnUpsertInOneCommitLeavesNoOldColumn() throws SQLException {
    db.run("UPSERT INTO t VALUES (3, 'c', 30)");
    db.connection.setAutoCommit(false);
    db.run("DELETE FROM t WHERE k = 3", "UPSERT INTO t (k, b) VALUES (3, 31)");
    db.connection.commit();
    assertThat(db.rows("SELECT * FROM t")).containsExactly("3|null|31");
    JsonNode event = RecordedValues.JSON.readTree(db.rows("SELECT \"CDC JSON\" FROM c").get(1));
    assertThat(event.get("pre_image")).isEqualTo(json("{A:'c',B:30}"));
    assertThat(event.at("/post_image/B").intValue()).isEqualTo(31);
    assertThat(event.get("post_image").hasNonNull("A")).isFalse();
  }

  @Test
  void everyEventLiesBetweenItsPartitionsStartAndEnd() throws SQLException {
    // The clock stands still, so nothing but the engine keeps a split's two sides apart.
    try (Statement statement = db.connection.createStatement()) {
      for (String change : List.of("SPLIT AT (5)", "MERGE (1), (9)", "SPLIT AT (3)")) {
        statement.execute("UPSERT INTO t VALUES (1, 'a', 1)");
        statement.execute("UPSERT INTO t VALUES (9, 'a', 1)");
        statement.execute("ALTER TABLE t " + change);
      }
    }
    List<String> found = new ArrayList<>();
    for (String row :
        db.rows(
            "SELECT DISTINCT PARTITION_ID, PARTITION_START_TIME, PARTITION_END_TIME FROM SYSTEM.CDC_STREAM WHERE PARTITION_END_TIME IS NOT NULL")) {
      String[] partition = row.split("\\|", -1);
      found.addAll(
          db.rows(
              "SELECT LSN() FROM c WHERE PARTITION_ID() = ? AND PHOENIX_ROW_TIMESTAMP() >= ? AND PHOENIX_ROW_TIMESTAMP() < ?",
              partition[0],
              new java.sql.Date(Long.parseLong(partition[1])),
              new java.sql.Date(Long.parseLong(partition[2]))));
    }
    assertThat(found)
        .hasSize(6)
        .containsExactlyInAnyOrderElementsOf(db.rows("SELECT LSN() FROM c"));
  }

  @Test
  void oneCommitHasOneTimestampAcrossPartitions() throws SQLException {
    db.run(
        "CREATE TABLE x (k INTEGER PRIMARY KEY, a VARCHAR) TRANSACTIONAL=true SPLIT ON (500)",
        "CREATE CDC xc ON x");
    db.connection.setAutoCommit(false);
    for (int k = 0; k < 1000; k += 50) {
      db.run("UPSERT INTO x VALUES (" + k + ", 'v')");
    }
    db.connection.commit();
    assertThat(db.rows("SELECT DISTINCT PARTITION_ID() FROM xc")).hasSize(2);
    assertThat(db.rows("SELECT COUNT(*) FROM xc GROUP BY PHOENIX_ROW_TIMESTAMP()"))
        .containsExactly("20");
  }

  @Test
  void anEventNeverChangesOnceWritten() throws SQLException {
    db.run("UPSERT INTO t VALUES (1, 'a', 1)", "UPSERT INTO t (k, b) VALUES (1, 2)");
    List<String> written = db.rows("SELECT * FROM c");
    db.run("ALTER TABLE t DROP COLUMN b", "ALTER TABLE t ADD b VARCHAR", "ALTER TABLE t COMPACT");
    assertThat(db.rows("SELECT * FROM c")).hasSize(2).isEqualTo(written);
  }

  @Test
  void anEventKeepsItsImagesWhenOlderOnesExpire() throws SQLException {
    db.run(
        "CREATE TABLE s (k INTEGER PRIMARY KEY, a VARCHAR, b INTEGER) \"phoenix.max.lookback.age.seconds\"=2",
        "CREATE CDC sc ON s INCLUDE (PRE)",
        "UPSERT INTO s VALUES (1, 'a', 1)");
    db.advance(4000);
    db.run("UPSERT INTO s (k, b) VALUES (1, 2)", "ALTER TABLE s COMPACT");
    assertEvents("SELECT \"CDC JSON\" FROM sc", "{event_type:'upsert',pre_image:{A:'a',B:1}}");
  }

  @Test
  void valuesLoseNoPart() throws SQLException {
    db.run(
        "CREATE TABLE v (k VARBINARY PRIMARY KEY, d DATE, t TIME, e VARBINARY_ENCODED)",
        "CREATE CDC vc ON v INCLUDE (POST)",
        "UPSERT INTO v VALUES (X'01FF', TO_DATE('2024-03-05 13:14:15.678'), TO_TIME('2024-03-05 13:14:15.678'), X'00FF10')",
        "UPSERT INTO v (k, d, t) VALUES (X'02', TO_DATE('1969-12-31 00:00:00'), TO_TIME('1970-01-01 00:00:00'))");
    assertThat(db.rows("SELECT k FROM vc")).containsExactly("0x01ff", "0x02");
    assertEvents(
        "SELECT \"CDC JSON\" FROM vc",
        "{event_type:'upsert',post_image:{D:'2024-03-05 13:14:15.678',T:'2024-03-05 13:14:15.678',E:'AP8Q'}}",
        "{event_type:'upsert',post_image:{D:'1969-12-31',T:'00:00:00'}}");
  }

  @Test
  void keyEqualityFindsARowsEvents() throws SQLException {
    db.run(
        "UPSERT INTO t VALUES (1, 'v', 1)",
        "UPSERT INTO t VALUES (2, 'v', 2)",
        "UPSERT INTO t VALUES (3, 'v', 3)",
        "DELETE FROM t WHERE k = 2");
    String partition = db.rows("SELECT DISTINCT PARTITION_ID() FROM c").get(0);
    assertThat(db.rows("SELECT k FROM c WHERE k = 2")).containsExactly("2", "2");
    assertThat(db.rows("SELECT k FROM c WHERE k IN (1, 2)")).containsExactly("1", "2", "2");
    assertThat(db.rows("SELECT k FROM c WHERE PARTITION_ID() = ? AND k = 3", partition))
        .containsExactly("3");
  }

  @ParameterizedTest
  @CsvSource({">,3", ">=,2 3", "=,2", "<,1", "<=,1 2"})
  void aBoundTimestampMovesNoBoundary(String operator, String keys) throws SQLException {
    db.run(
        "UPSERT INTO t VALUES (1, 'v', 1)",
        "UPSERT INTO t VALUES (2, 'v', 2)",
        "UPSERT INTO t VALUES (3, 'v', 3)");
    Timestamp second =
        Timestamp.from(Instant.parse(db.rows("SELECT PHOENIX_ROW_TIMESTAMP() FROM c").get(1)));
    assertThat(db.rows("SELECT k FROM c WHERE PHOENIX_ROW_TIMESTAMP() " + operator + " ?", second))
        .containsExactly(keys.split(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPSERT INTO c VALUES (2, '{}')",
        "DELETE FROM c WHERE k = 1",
        "DELETE FROM c",
        "ALTER TABLE c ADD x VARCHAR",
        "CREATE CDC c2 ON c",
        "DROP TABLE c",
        "SELECT /*+ CDC_INCLUDE(BOGUS) */ k FROM c"
      })
  void aCdcObjectRefusesWritesDdlAndUnknownScopes(String sql) throws SQLException {
    db.run("UPSERT INTO t VALUES (1, 'a', 1)");
    assertThatThrownBy(() -> db.run(sql)).isInstanceOf(SQLException.class);
    assertThat(db.rows("SELECT k FROM c")).containsExactly("1");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|a|1");
  }

  @Test
  void saltBytesIndexNamesAndBsonAreNotImitated() throws SQLException {
    db.run(
        "CREATE TABLE s (k INTEGER PRIMARY KEY, a VARCHAR) SALT_BUCKETS=3", "CREATE CDC sc ON s");
    for (int k = 1; k <= 4; k++) {
      db.run("UPSERT INTO s VALUES (" + k + ", 'v')");
    }
    assertThat(db.rows("SELECT PARTITION_START_KEY FROM SYSTEM.CDC_STREAM WHERE TABLE_NAME = 'S'"))
        .containsExactlyInAnyOrder("null", "0x01", "0x02");
    assertThat(db.rows("SELECT k FROM sc ORDER BY PHOENIX_ROW_TIMESTAMP()"))
        .containsExactly("1", "2", "3", "4");
    assertFails("42M03", () -> db.run("SELECT * FROM PHOENIX_CDC_INDEX_C"));
    db.run(
        "CREATE TABLE j (k INTEGER PRIMARY KEY, b BSON)",
        "CREATE CDC jc ON j INCLUDE (POST)",
        "UPSERT INTO j VALUES (1, '[1]')");
    assertEvents("SELECT \"CDC JSON\" FROM jc", "{event_type:'upsert',post_image:{B:'[1]'}}");
  }

  @Test
  void everyMarkInTheRecordingsIsInTheDocs() throws IOException {
    String page = Files.readString(Path.of("../docs/phoenix-differences.md"));
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/phoenix"))) {
      assertThat(
              files.flatMap(
                  file ->
                      RecordedValues.JSON.readTree(file).findValuesAsString("differs").stream()))
          .isNotEmpty()
          .allSatisfy(mark -> assertThat(page).contains("`" + mark + "`"));
    }
  }

  private void assertEvents(String query, String... expected) throws SQLException {
    assertThat(db.rows(query).stream().map(RecordedValues.JSON::readTree).toList())
        .isEqualTo(Stream.of(expected).map(PhoenixDifferencesTest::json).toList());
  }

  /** Reads JSON written with bare names and single quotes. */
  private static JsonNode json(String text) {
    return RecordedValues.JSON.readTree(
        text.replaceAll("(?<=[{,])(\\w+):", "\"$1\":").replace('\'', '"'));
  }
}
