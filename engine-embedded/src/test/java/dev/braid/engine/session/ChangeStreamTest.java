package dev.braid.engine.session;

import static dev.braid.engine.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.Groups;
import dev.braid.core.group.Use;
import dev.braid.core.reader.Positions;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.changelog.ChangeQuery;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.changelog.SnapshotScan;
import dev.braid.engine.database.Database;
import dev.braid.engine.feed.CaptureFeed;
import dev.braid.engine.group.Consumption;
import dev.braid.engine.jdbc.BraidDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChangeStreamTest extends SqlFixture {
  private Database database;

  @BeforeEach
  void createTables() throws SQLException {
    database = Database.open(url);
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)",
        "CREATE TABLE u (k INTEGER PRIMARY KEY, v INTEGER)");
  }

  @AfterEach
  void closeHandle() {
    database.close();
  }

  @Test
  void streamsOfDatabasesThatAreSetUpInOneMillisecondAreToldApart() throws SQLException {
    Set<String> identities = new HashSet<>();
    for (int shard = 0; shard < 3; shard++) {
      String shardUrl = url + "-" + shard;
      try (Database opened = Database.open(shardUrl, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
          Connection sql = DriverManager.getConnection(shardUrl)) {
        sql.createStatement().execute("CREATE CHANGE STREAM s ON *");
        identities.add(opened.catalog().findCapture(TableName.parseStream("s")).identity());
      } finally {
        Database.drop(shardUrl);
      }
    }
    // Two of the three may meet by chance, once in 175,000 runs.
    assertThat(identities).hasSizeGreaterThan(1);
  }

  private Consumption stream(String name) {
    return Consumption.of(database, TableName.parseStream(name));
  }

  private List<Long> lsns(String name) {
    List<Long> lsns = new ArrayList<>();
    try (ChangeScan scan =
        database
            .changes(database.catalog().findCapture(TableName.parseStream(name)))
            .scan(ChangeQuery.ALL, Set.of())) {
      for (PackedEvent event = scan.next(); event != null; event = scan.next()) {
        lsns.add(event.lsn());
      }
    }
    return lsns;
  }

  private void put(String table, int... keys) throws SQLException {
    for (int key : keys) {
      run("UPSERT INTO " + table + " VALUES (" + key + ", " + key % 2 + ")");
    }
  }

  private void compactAfter(int days) throws SQLException {
    pass(Duration.ofDays(days));
    run("ALTER TABLE t COMPACT");
  }

  @Test
  void streamsShareOneLogAndEachStartsAtTheHead() throws SQLException {
    run("CREATE CHANGE STREAM early ON t");
    put("t", 1);
    run(
        "CREATE CDC c ON t",
        "CREATE CHANGE STREAM late ON *",
        "CREATE CHANGE STREAM IF NOT EXISTS late ON u");
    put("t", 2);
    put("u", 1);
    assertThat(List.of(lsns("early"), lsns("c"), lsns("late")))
        .containsExactly(List.of(1L, 2L), List.of(2L), List.of(2L, 3L));

    run("DROP CDC c ON t", "DROP CHANGE STREAM early", "DROP CHANGE STREAM IF EXISTS early");
    assertThat(lsns("late")).containsExactly(2L, 3L);
    run("DROP CHANGE STREAM late");
    fails("22023", "SHOW CHANGES FOR t").hasMessageContaining("not captured");
    fails("42M03", "DROP CHANGE STREAM late");
  }

  @Test
  void aLossIsCountedExactlyFromEveryLsnLeavingOutWhatTheStreamNeverShowed() throws SQLException {
    run(
        "CREATE CHANGE STREAM ring ON t WITH (MAX_EVENTS = 5, INCLUDE = 'insert')",
        "CREATE CHANGE STREAM whole ON * WITH (INCLUDE = 'INSERT')");
    Random random = new Random(1);
    for (int i = 0; i < 1500; i++) {
      int key = random.nextInt(5000);
      count("UPSERT INTO " + (i % 5 == 0 ? "u" : "t") + " VALUES (?, 0), (?, 0)", key, key + 1);
    }
    List<Long> inserts =
        Stream.of(rows("SHOW CHANGES FOR t").split(";"))
            .filter(row -> row.contains("INSERT"))
            .map(row -> Long.valueOf(row.substring(0, row.indexOf(','))))
            .toList();
    List<Long> lost = inserts.subList(0, inserts.size() - 5);

    Consumption ring = stream("ring");
    for (long lsn = 0; lsn <= 3000; lsn += 7) {
      long after = lsn;
      assertThat(ring.lostAfter(lsn)).isEqualTo(lost.stream().filter(gone -> gone > after).count());
    }
    assertThat(ring.summary().dropped()).isEqualTo(lost.size());
    assertThat(ring.oldestLsn()).isEqualTo(inserts.get(lost.size()));
    assertThat(stream("whole").summary().dropped()).isZero();
  }

  @Test
  void compactionKeepsTheNewestEventOfEachKeyAndItsHolesAreNoLosses() throws SQLException {
    run(
        "CREATE CHANGE STREAM s ON t WITH (COMPACTION = 'key', MAX_EVENTS = 3)",
        "CREATE CHANGE STREAM by_v ON t WITH (COMPACTION = 'key', KEY = 'v')");
    put("t", 1, 2, 1, 1, 3);
    run("DELETE FROM t WHERE k = 2", "ALTER TABLE t COMPACT");
    assertThat(lsns("s")).containsExactly(4L, 5L, 6L);
    assertThat(lsns("by_v")).containsExactly(5L, 6L);
    assertThat(stream("s").lostAfter(0)).isZero();

    put("t", 4);
    assertThat(stream("s").lostAfter(0)).isEqualTo(1);
    put("t", 1);
    assertThat(stream("s").lostAfter(0)).isEqualTo(2);
    assertThat(lsns("s")).containsExactly(6L, 7L, 8L);
  }

  @Test
  void aPolledGroupStartsAtTheOldestEventAndOnlyMovesOnUnlessItIsSought() throws SQLException {
    run("CREATE CHANGE STREAM s ON t WITH (RETENTION = '1h')");
    put("t", 1);
    pass(Duration.ofMinutes(90));
    put("t", 2, 3);
    tick();
    put("t", 4);
    Consumption stream = stream("s");
    assertThat(stream.committed("Billing")).isEqualTo(1);
    assertThat(stream.commit("billing", 3)).isEqualTo(3);
    assertThat(stream.commit("BILLING", 2)).isEqualTo(3);
    assertThatThrownBy(() -> stream.commit("billing", 5)).hasMessageContaining("no lsn 5");
    assertThat(rows("SHOW CONSUMER GROUPS ON s")).startsWith("Billing,POLLED,3,0,0,0,");

    count("ALTER CONSUMER GROUP billing ON s SEEK ?", NOW);
    assertThat(stream.committed("billing")).isZero();
    assertThat(stream.lostAfter(0)).isEqualTo(1);
    assertThat(stream.after(0).parts().get(0).progress().start().sequence()).isEqualTo(1);
    run("ALTER CONSUMER GROUP billing ON s SEEK NOW", "CREATE CONSUMER GROUP 'fraud-check' ON s");
    assertThat(stream.groups())
        .extracting(group -> group.name() + group.committedLsn() + group.lag())
        .containsExactly("Billing4PT0S", "fraud-check1PT1S");
    fails("42710", "CREATE CONSUMER GROUP billing ON s");
    fails("42704", "DROP CONSUMER GROUP \"billing\" ON s");

    run("DROP CHANGE STREAM s");
    assertThat(rows("SELECT COUNT(*) FROM braid_groups")).isEqualTo("0");
    assertThatThrownBy(() -> stream.committed("billing")).hasMessageContaining("dropped");
  }

  @Test
  void aPolledGroupDoesNotHoldWhatItsStreamHides() throws SQLException {
    run("CREATE CHANGE STREAM s ON t WITH (INCLUDE = 'DELETE')");
    Consumption stream = stream("s");
    long committed = stream.committed("g");
    put("t", 1, 2);
    pass(Duration.ofDays(8));
    stream.committed("g");
    run("DELETE FROM t WHERE k = 1", "ALTER TABLE t COMPACT");

    assertThat(rows("SHOW CHANGES FOR t")).startsWith("3,");
    assertThat(stream.lostAfter(committed)).isZero();
    assertThat(lsns("s")).containsExactly(3L);
    assertThat(stream.oldestLsn()).isEqualTo(3);
  }

  @Test
  void aGroupIsEitherPolledOrShared() throws Exception {
    run("CREATE CDC c ON t");
    Feed feed =
        new CaptureFeed(database, database.catalog().findCapture(TableName.parse("c")), Set.of());
    Groups workers =
        new Groups(CheckpointStore.jdbc(new BraidDataSource(url)), List.of(feed), new Random(1));
    stream("c").committed("g");
    assertThatThrownBy(
            () -> workers.create("g", Use.EVENTS, () -> Positions.earliest(List.of(feed))))
        .hasMessageContaining("is polled");
  }

  @Test
  void oldChangesStayForAGroupWhichShowNamesAndForAPause() throws SQLException {
    run(
        "CREATE CHANGE STREAM held ON t",
        "CREATE CHANGE STREAM paused ON t",
        "CREATE CHANGE STREAM plain ON t");
    run("CREATE CONSUMER GROUP slow ON held", "ALTER CHANGE STREAM paused PAUSE");
    put("t", 1);
    compactAfter(8);
    assertThat(rows("SHOW CHANGE STREAMS").replaceAll(",20[^,]*|(,null){5}(?=;|$)", ""))
        .isEqualTo(
            "HELD,T,ACTIVE,null,1,0,slow;PAUSED,T,PAUSED,null,1,0,null;PLAIN,T,ACTIVE,null,2,1,null");

    assertThat(rows("SHOW CHANGES FOR t SINCE '2024-01-15T00:00:00Z' LIMIT 1000"))
        .contains(",T,INSERT,")
        .endsWith("{\"K\":1},null,{\"K\":1,\"V\":1},WRITE");
    run("DROP CONSUMER GROUP slow ON held", "ALTER CHANGE STREAM paused RESUME");

    compactAfter(0);
    assertThat(rows("SHOW CHANGES FOR t")).isEmpty();
    fails("72000", "SHOW CHANGES FOR t SINCE '2024-01-15T00:00:00Z'")
        .hasMessageContaining("Give a later SINCE")
        .hasMessageNotContaining("()");
  }

  @Test
  void aWrongNameIsAnsweredWithWhatTheStatementCanTake() throws SQLException {
    run(
        "CREATE CHANGE STREAM s ON t",
        "CREATE MATERIALIZED VIEW v STREAMING AS SELECT COUNT(*) FROM s");
    fails("42M03", "SELECT * FROM s")
        .hasMessageContainingAll("S is a change stream", "SHOW CHANGES");
    fails("42M03", "SHOW CHANGES FOR nope").hasMessageContaining("Known: T, U.");
    fails("42M03", "SELECT * FROM nope").hasMessageContaining("Known: T, U, V.");
    fails("42M03", "SHOW CONSUMER GROUPS ON nope").hasMessageContaining("Known: S.");
  }

  @Test
  void droppingAnExternalGroupGivesTheStatementThatRemovesItsHold() throws SQLException {
    run("CREATE CHANGE STREAM s ON t", "ALTER CHANGE STREAM s HOLD 'g on S,R' AFTER 0");
    String release = "ALTER CHANGE STREAM \"S\" RELEASE 'g on S,R'";
    fails("42704", "DROP CONSUMER GROUP G ON s").hasMessageContainingAll("EXTERNAL", release);
    run(release);
    assertThat(rows("SHOW CONSUMER GROUPS ON s")).isEmpty();
  }

  @Test
  void aSnapshotGivesEveryRowWhateverTheStreamIncludes() throws SQLException {
    run("CREATE CHANGE STREAM s ON t WITH (INCLUDE = 'DELETE')");
    put("t", 1);
    CaptureReader reader = database.changes(database.catalog().findCapture(TableName.parse("s")));
    try (SnapshotScan rows = reader.snapshot(database.resolved(), "", Set.of())) {
      assertThat(rows.next()).isNotNull();
    }
  }

  @Test
  void aTablesLookbackLimitsOnlyWhatIsOnThatTableAlone() throws SQLException {
    run(
        "ALTER TABLE t SET \"phoenix.max.lookback.age.seconds\" = 60",
        "ALTER DATABASE SET CDC = ON",
        "CREATE CDC c ON t",
        "CREATE CHANGE STREAM alone ON t",
        "CREATE CHANGE STREAM pair ON t, u",
        "CREATE CONSUMER GROUP g ON alone",
        "CREATE CONSUMER GROUP g ON *");
    put("u", 1, 2);
    put("t", 1);
    compactAfter(1);
    run("ALTER TABLE u COMPACT");
    for (String limited : List.of("c", "alone")) {
      assertThat(lsns(limited)).isEmpty();
      assertThat(stream(limited).lostAfter(0)).isEqualTo(1);
    }
    assertThat(lsns("pair")).hasSize(3).isEqualTo(lsns("*"));
    assertThat(rows("SHOW CHANGES FOR u").split(";")).hasSize(2);

    compactAfter(8);
    assertThat(lsns("pair")).isEmpty();
    assertThat(lsns("*")).hasSize(3);
    assertThat(stream("*").lostAfter(0)).isZero();

    run("DROP CONSUMER GROUP g ON *");
    compactAfter(0);
    assertThat(rows("SHOW CHANGES FOR t")).isEmpty();
  }

  @Test
  void aDroppedTablesRowsGoOnceNoStreamNeedsThem() throws SQLException {
    run("ALTER DATABASE SET CDC = ON");
    put("u", 1);
    Hlc before = database.resolved();
    run("DROP TABLE u");
    CaptureReader all = database.changes(database.catalog().findCapture(TableName.ALL));
    Callable<Boolean> hasRow =
        () -> {
          try (SnapshotScan rows = all.snapshot(before, "", Set.of())) {
            return rows.next() != null;
          }
        };
    await().until(hasRow);
    pass(Duration.ofDays(8));
    await().untilAsserted(() -> assertThatThrownBy(hasRow::call).hasMessageContaining("expired"));
    run("ALTER DATABASE SET CDC = OFF");
    assertThat(database.catalog().storedTables()).hasSize(1);
  }

  @Test
  void theTablesOfALargeStreamAreMergedInCommitOrder() throws SQLException {
    run("ALTER DATABASE SET CDC = ON");
    for (int i = 0; i < 20; i++) {
      run("CREATE TABLE t" + i + " (k INTEGER PRIMARY KEY, v INTEGER)");
    }
    for (int table : new Random(1).ints(200, 0, 20).toArray()) {
      put("t" + table, 1);
    }
    assertThat(lsns("*")).isEqualTo(LongStream.rangeClosed(1, 200).boxed().toList());
    assertThat(stream("*").commit("g", 150)).isEqualTo(150);
  }

  @Test
  void theStateOfACdcObjectTellsItsLastEventEvenOnceThatIsGone() throws SQLException {
    run("CREATE CDC c ON t");
    put("t", 1);
    String last = rows("SELECT COMMIT_TIMESTAMP() FROM c");
    put("u", 1);
    compactAfter(8);
    assertThat(rows("SELECT last_timestamp FROM system.cdc_state")).isEqualTo(last);
  }

  @Test
  void fetchRefusesWhatIsNoCall() {
    fails("22023", "FETCH CHANGES X'7F00'");
    fails("22023", "FETCH CHANGES NULL");
  }
}
