package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CdcQueryTest extends SqlFixture {
  @BeforeEach
  void createStream() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)", "CREATE CDC c ON t");
  }

  private String json(String hint) throws SQLException {
    return rows("SELECT /*+ " + hint + " */ \"CDC JSON\" FROM c")
        .replace("\"", "")
        .replace("event_type:", "");
  }

  private long number(String query) throws SQLException {
    return Long.parseLong(rows(query));
  }

  @Test
  void imagesFollowTheScopesAndTellNullFromNeverWritten() throws SQLException {
    run("UPSERT INTO t VALUES (1)", "UPSERT INTO t VALUES (1, NULL)", "DELETE FROM t");
    assertThat(json("NO_INDEX"))
        .isEqualTo(
            "{upsert,pre_image:{},change_image:{},post_image:{}};"
                + "{upsert,pre_image:{},change_image:{V:null},post_image:{V:null}};"
                + "{delete,pre_image:{V:null}}");
    assertThat(json("cdc_include(post)"))
        .isEqualTo("{upsert,post_image:{}};{upsert,post_image:{V:null}};{delete}");
    assertThat(json("CDC_INCLUDE()")).isEqualTo("{upsert};{upsert};{delete}");
    fails("44A40", "SELECT /*+ CDC_INCLUDE(PSOT) */ k FROM c")
        .hasMessageEndingWith("Did you mean POST? (line 1, column 12)");
    fails("0A000", "SELECT /*+ CDC_INCLUDES(POST) */ k FROM c")
        .hasMessageContaining("Did you mean CDC_INCLUDE?");
  }

  @Test
  void anEventKeepsTheShapeThatItWasWrittenIn() throws SQLException {
    run(
        "UPSERT INTO t VALUES (1, 1)",
        "ALTER TABLE t ADD f.w VARCHAR",
        "ALTER TABLE t DROP COLUMN v",
        "UPSERT INTO t VALUES (1, 'x')");
    assertThat(json("CDC_INCLUDE(POST)"))
        .isEqualTo("{upsert,post_image:{V:1}};{upsert,post_image:{F.W:x}}");
    assertThat(rows("SELECT SCHEMA_VERSION(), OPERATION(), ORIGIN() FROM c"))
        .isEqualTo("1,INSERT,WRITE;3,UPDATE,WRITE");
    assertThat(
            rows(
                "SELECT schema_version, column_family, column_name, data_type, key_position FROM system.cdc_schema WHERE schema_version <> 2"))
        .isEqualTo("1,null,K,INTEGER,0;1,null,V,INTEGER,-1;3,null,K,INTEGER,0;3,F,W,VARCHAR,-1");
  }

  @Test
  void theDocumentedQueriesSeekAndDoNotSort() throws SQLException {
    String time = "PHOENIX_ROW_TIMESTAMP()";
    assertThat(
            plan(
                "SELECT * FROM c WHERE PARTITION_ID() = ? AND %s >= ? AND %1$s < ? ORDER BY %1$s"
                    .formatted(time),
                "p",
                NOW,
                NOW.plusSeconds(1)))
        .startsWith("RANGE SCAN ON 1 PARTITION AND TIME OVER C")
        .doesNotContain("SORT");
    assertThat(
            plan(
                "SELECT * FROM c WHERE (COMMIT_TIMESTAMP(), LSN()) > (?, ?) AND COMMIT_TIMESTAMP() <= ? AND PARTITION_ID() IN (?, ?) ORDER BY LSN() LIMIT 5",
                5L,
                1L,
                9L,
                "p",
                "q"))
        .startsWith("RANGE SCAN ON 2 PARTITIONS AND TIME OVER C")
        .doesNotContain("SORT");
    assertThat(plan("SELECT * FROM c ORDER BY %s, k".formatted(time)))
        .isEqualTo("FULL SCAN OVER C");
    assertThat(plan("SELECT * FROM c ORDER BY PARTITION_ID() DESC, %s DESC".formatted(time)))
        .isEqualTo("FULL SCAN OVER C IN REVERSE");
    assertThat(plan("SELECT DISTINCT PARTITION_ID() FROM c"))
        .startsWith("FIRST EVENT OF EACH PARTITION");
  }

  @Test
  void largeCommitsOfOneMillisecondComeInKeyOrderWithLittleMemory() throws SQLException {
    tick();
    fill("t", 30_000);
    run("DELETE FROM t WHERE k = 1");
    fill("t", 20_000);
    tick();
    run("DELETE FROM t WHERE k = 0");
    String expected = rows("SELECT k, LSN() FROM c ORDER BY COALESCE(PHOENIX_ROW_TIMESTAMP()), k");
    session.close();
    session = newSession(1 << 10);
    assertThat(rows("SELECT k, LSN() FROM c ORDER BY PHOENIX_ROW_TIMESTAMP(), k").split(";", -1))
        .hasSize(50_002)
        .isEqualTo(expected.split(";", -1));
  }

  @Test
  void aSnapshotShowsThePastAndGoesOnAfterItsCursor() throws SQLException {
    fill("t", 3);
    long then = number("SELECT RESOLVED_TIMESTAMP()");
    run("DELETE FROM t WHERE k = 1", "UPSERT INTO t VALUES (2, 9), (3, 9)");
    assertThat(json("CDC_SNAPSHOT(" + then + ")").split(";", -1))
        .containsExactlyInAnyOrder(
            "{upsert,post_image:{V:0}}", "{upsert,post_image:{V:1}}", "{upsert,post_image:{V:2}}");
    String keys = rows("SELECT /*+ CDC_SNAPSHOT(" + then + ") */ k FROM c");
    String cursor =
        rows("SELECT /*+ CDC_SNAPSHOT(" + then + ") */ SNAPSHOT_CURSOR() FROM c LIMIT 1");
    assertThat(rows("SELECT /*+ CDC_SNAPSHOT(" + then + ", '" + cursor + "') */ k FROM c"))
        .isEqualTo(keys.substring(2));
    fails("42M03", "SELECT /*+ CDC_SNAPSHOT(" + then + ") */ k FROM t");
  }

  @Test
  void expiredChangesAreCountedAndRefuseASnapshot() throws SQLException {
    long then = number("SELECT RESOLVED_TIMESTAMP()");
    fill("t", 3);
    String last = rows("SELECT MAX(COMMIT_TIMESTAMP()), MAX(LSN()), COUNT(*) FROM c");
    assertThat(rows("SELECT evicted_timestamp, evicted_count FROM system.cdc_state"))
        .isEqualTo("null,0");
    now.set(NOW.plus(Duration.ofDays(8)));
    run("ALTER TABLE t COMPACT");
    assertThat(rows("SELECT evicted_timestamp, evicted_lsn, evicted_count FROM system.cdc_state"))
        .isEqualTo(last);
    assertThat(
            rows("SELECT evicted_timestamp, evicted_lsn, evicted_count FROM system.cdc_eviction"))
        .isEqualTo(last);
    fails("72000", "SELECT /*+ CDC_SNAPSHOT(" + then + ") */ k FROM c");
  }

  @Test
  void aHoldKeepsChangesUntilItIsReleased() throws SQLException {
    long then = number("SELECT RESOLVED_TIMESTAMP()");
    count("ALTER CDC c HOLD ? AFTER ?", "reader", then);
    fill("t", 1);
    assertThat(rows("SELECT holder, after_timestamp FROM system.cdc_hold"))
        .isEqualTo("reader," + then);
    now.set(NOW.plus(Duration.ofDays(8)));
    run("ALTER TABLE t COMPACT");
    assertThat(rows("SELECT COUNT(*) FROM c")).isEqualTo("1");
    run("ALTER CDC c RELEASE 'reader'", "ALTER TABLE t COMPACT");
    assertThat(rows("SELECT COUNT(*) FROM c")).isEqualTo("0");
  }

  @Test
  void theSystemTablesShowLineageAndState() throws SQLException {
    run(
        "ALTER TABLE t SPLIT AT (5)",
        "ALTER TABLE t MERGE (1), (9)",
        "CREATE TABLE u (k INTEGER PRIMARY KEY)",
        "CREATE CDC d ON u");
    String stream = rows("SELECT stream_name FROM system.cdc_stream_status WHERE table_name = 'T'");
    assertThat(
            rows(
                "SELECT COUNT(*), COUNT(parent_partition_id), COUNT(partition_end_time), MAX(partition_start_key) FROM system.cdc_stream WHERE stream_name = ?",
                stream))
        .isEqualTo("5,4,3,0x80000005");
    assertThat(
            rows(
                "SELECT cdc_schem, cdc_name, table_name, lineage_timestamp BETWEEN created_timestamp AND resolved_timestamp FROM system.cdc_state WHERE stream_name = ?",
                stream))
        .isEqualTo("null,C,T,true");
    run("DROP CDC c ON t");
    assertThat(rows("SELECT stream_status FROM system.cdc_stream_status"))
        .isEqualTo("DISABLED;ENABLED");
    assertThat(rows("SELECT cdc_name FROM system.cdc_state")).isEqualTo("D");
  }
}
