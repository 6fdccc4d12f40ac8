package dev.braid.engine.database;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.Feed;
import dev.braid.engine.feed.CaptureFeed;
import dev.braid.engine.jdbc.BraidDataSource;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** Checks a database that a {@link Workload} has written. */
final class Audit {
  private final Database database;
  private final Sql sql;

  private Audit(Database database, Sql sql) {
    this.database = database;
    this.sql = sql;
  }

  /** Gives the number of commits that it has, of which so many were acknowledged. */
  static long check(Path directory, long acknowledged) throws SQLException {
    String url = "jdbc:braid:file:" + directory;
    // With this clock no more rows expire while it looks.
    try (Database database = Database.open(url, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
        Sql sql = Sql.open(new BraidDataSource(url))) {
      // These wait for the work that the engine takes up again by itself.
      sql.update("ALTER TABLE wide SET MAX_FILESIZE = 1000000");
      sql.update("ALTER TABLE sessions COMPACT");
      Audit audit = new Audit(database, sql);
      long commits = audit.number("SELECT COUNT(*) FROM ledger");
      assertThat(commits).as("commits").isBetween(acknowledged, acknowledged + 1);
      audit.eventsAreExactlyThoseOf(commits);
      audit.lineageCoversTheKeys();
      audit.streamsReplayToTheirTables();
      audit.bulkWorkIsWhole();
      assertThat(audit.number("SELECT SUM(s) FROM total")).isEqualTo(commits * (commits + 1) / 2);
      return commits;
    }
  }

  private void eventsAreExactlyThoseOf(long commits) throws SQLException {
    List<PackedEvent> entries = events("entries");
    assertThat(Lists.transform(entries, Audit::key))
        .isEqualTo(LongStream.rangeClosed(1, commits).boxed().toList());
    List<String> expected = new ArrayList<>();
    Set<Long> present = new HashSet<>();
    for (PackedEvent entry : entries) {
      long[] keys = Workload.accountsOf(key(entry));
      for (long key : LongStream.of(keys).sorted().toArray()) {
        if (key != keys[3]) {
          present.add(key);
          expected.add(entry.timestamp() + " " + key + " " + key(entry));
        } else if (present.remove(key)) {
          expected.add(entry.timestamp() + " " + key + " deleted");
        }
      }
    }
    assertThat(
            Lists.transform(
                events("accounts_cdc"),
                event ->
                    event.timestamp()
                        + " "
                        + key(event)
                        + " "
                        + (event.isDelete() ? "deleted" : event.after().get("v"))))
        .isEqualTo(expected);
  }

  private void lineageCoversTheKeys() throws SQLException {
    Topology topology = feed("accounts_cdc").topology();
    Set<Instant> changes = new TreeSet<>();
    for (Partition partition : topology.partitions()) {
      changes.add(partition.start());
      assertThat(topology.hasAllParents(partition) || partition.parents().isEmpty()).isTrue();
      if (partition.isClosed()) {
        changes.add(partition.end());
        assertThat(topology.hasAllChildren(partition.id())).isTrue();
      }
    }
    for (Instant instant : changes) {
      List<Partition> live =
          topology.partitions().stream()
              .filter(partition -> isLive(partition, instant))
              .sorted(Comparator.comparing(Partition::startKey))
              .toList();
      assertThat(Lists.transform(live, Partition::startKey)).startsWith("").doesNotHaveDuplicates();
      for (int i = 0; i < live.size(); i++) {
        assertThat(live.get(i).endKey()).isEqualTo(live.get((i + 1) % live.size()).startKey());
      }
    }
    assertThat(events("accounts_cdc"))
        .allMatch(
            event -> isLive(topology.find(event.partitionId()), event.timestamp().toInstant()));
  }

  private static boolean isLive(Partition partition, Instant instant) {
    return !partition.start().isAfter(instant)
        && (!partition.isClosed() || partition.end().isAfter(instant));
  }

  private void streamsReplayToTheirTables() throws SQLException {
    replays("accounts_cdc", "accounts", "v");
    replays("latest", "accounts", "v");
    replays("entries", "ledger", "v");
    replays("sessions_cdc", "sessions", "v");
    replays("wide_cdc", "wide", "v");
    replays("bulk_events", "bulk", "v");
    if (database.catalog().findTable(TableName.parse("doomed")) == null) {
      assertThat(database.catalog().findCapture(TableName.parse("doomed_cdc"))).isNull();
    } else if (number("SELECT COUNT(*) FROM doomed") > 0) {
      replays("doomed_cdc", "doomed", "v");
    }
    // Retention takes whole commits from these, and each commit writes every row.
    for (String stream : List.of("brief_cdc", "brief_latest")) {
      if (!events(stream).isEmpty()) {
        replays(stream, "brief", "v");
      }
    }
  }

  private void bulkWorkIsWhole() throws SQLException {
    assertThat(number("SELECT COUNT(DISTINCT v) FROM bulk")).isLessThan(2);
    assertThat(number("SELECT SUM(n) FROM counts")).isEqualTo(events("bulk_events").size());
    if (database.catalog().table(TableName.parse("wide")).schema().columns().size() > 2) {
      assertThat(number("SELECT COUNT(*) FROM wide WHERE twice = k * 2")).isEqualTo(Workload.BULK);
      replays("wide_cdc", "wide", "twice");
    }
  }

  private void replays(String stream, String table, String column) throws SQLException {
    Map<Long, Object> copy = new HashMap<>();
    for (PackedEvent event : events(stream)) {
      copy.compute(
          key(event),
          (key, old) ->
              event.isDelete() || !event.after().has(column) ? null : event.after().get(column));
    }
    assertThat(copy)
        .as(stream)
        .isEqualTo(
            ImmutableMap.copyOf(
                sql.list(
                    "SELECT k, " + column + " FROM " + table,
                    row -> Map.entry(row.getLong(1), row.getLong(2)))));
  }

  private long number(String query) throws SQLException {
    return sql.first(query, row -> row.getLong(1));
  }

  private Feed feed(String stream) {
    return new CaptureFeed(
        database, database.catalog().findCapture(TableName.parse(stream)), Sandbox.IMAGES);
  }

  private List<PackedEvent> events(String stream) throws SQLException {
    Feed feed = feed(stream);
    List<PackedEvent> events =
        feed.read(Sandbox.read(feed.earliest(), Integer.MAX_VALUE, Partition.ALL)).events();
    assertThat(Comparators.isInStrictOrder(events, Comparator.comparing(PackedEvent::lsn)))
        .isTrue();
    assertThat(Comparators.isInOrder(events, Comparator.comparing(PackedEvent::timestamp)))
        .isTrue();
    return events;
  }

  private static long key(PackedEvent event) {
    return event.key().getLong("k");
  }
}
