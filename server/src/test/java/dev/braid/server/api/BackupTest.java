package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.jdbc.Sql;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.TestDatabase;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Backups of a file database, and what its consumers meet when it is restored or damaged. */
@Timeout(120)
class BackupTest {
  private enum Way {
    IN_PROCESS,
    SQL,
    HTTP
  }

  /** A database with a server on it. */
  private static final class Site implements AutoCloseable {
    final String url;
    final Sql sql;
    final Server server;
    final Http http;

    Site(Path directory) throws SQLException {
      url = "jdbc:braid:file:" + directory;
      sql = Sql.open(new BraidDataSource(url));
      server = new Server(url, Binding.loopback(0), Limits.standard());
      http = new Http(server.url());
    }

    Braid connect(Way way) {
      return way == Way.SQL
          ? Braid.connect(new BraidDataSource(url))
          : Braid.connect(way == Way.HTTP ? server.url() : url);
    }

    Site create() throws SQLException {
      sql.update("CREATE TABLE t (k BIGINT PRIMARY KEY)");
      sql.update("CREATE CDC c ON t");
      sql.update("CREATE CHANGE STREAM s ON t");
      sql.update("CREATE CHANGE STREAM ring ON t WITH (MAX_EVENTS = 2)");
      sql.update("CREATE MATERIALIZED VIEW v STREAMING AS SELECT SUM(k) AS total FROM s");
      return this;
    }

    void write(long... keys) throws SQLException {
      for (long key : keys) {
        sql.update("INSERT INTO t VALUES (?)", key);
      }
    }

    List<Long> numbers(String query) throws SQLException {
      return sql.list(query, row -> row.getLong(1));
    }

    @Override
    public void close() throws SQLException {
      server.close();
      sql.close();
    }
  }

  @TempDir Path folder;

  private Site original() throws SQLException {
    return new Site(folder.resolve("data")).create();
  }

  private static List<Long> keys(ChangeStream stream) {
    return stream
        .untilNow()
        .events()
        .map(event -> event.key().getLong("k"))
        .collectList()
        .block(PATIENCE);
  }

  private static List<Long> process(ConsumerGroup group) {
    List<Long> keys = new CopyOnWriteArrayList<>();
    group
        .concurrency(1)
        .process(event -> Mono.fromRunnable(() -> keys.add(event.key().getLong("k"))))
        .run()
        .block(PATIENCE);
    return keys;
  }

  private static Position end(ChangeStream stream) {
    return stream.untilNow().batches().blockLast(PATIENCE).position();
  }

  @Test
  void aBackupUnderWritesHasEveryCommitBeforeItAndEachOneWhole() throws Exception {
    AtomicLong acknowledged = new AtomicLong();
    AtomicBoolean going = new AtomicBoolean(true);
    Map<Path, Long> backups = new LinkedHashMap<>();
    try (Site site = original();
        Sql own = Sql.open(new BraidDataSource(site.url))) {
      FutureTask<Boolean> writer =
          new FutureTask<>(
              () -> {
                for (long key = 1; going.get(); key += 2) {
                  own.update("INSERT INTO t VALUES (?), (?)", key, key + 1);
                  acknowledged.set(key + 1);
                }
                return true;
              });
      new Thread(writer).start();
      try {
        for (int i = 0; i < 3; i++) {
          long enough = acknowledged.get() + 20;
          TestDatabase.waitUntil(() -> acknowledged.get() >= enough);
          Path backup = folder.resolve("elsewhere/" + i);
          backups.put(backup, acknowledged.get());
          site.sql.update("BACKUP TO ?", backup.toString());
        }
      } finally {
        going.set(false);
        writer.get();
      }
    }
    for (Map.Entry<Path, Long> backup : backups.entrySet()) {
      try (Site site = new Site(backup.getKey());
          Braid braid = site.connect(Way.IN_PROCESS)) {
        List<Long> rows = site.numbers("SELECT k FROM t");
        long count = rows.size();
        assertThat(count).isEven().isGreaterThanOrEqualTo(backup.getValue());
        assertThat(rows).isEqualTo(LongStream.rangeClosed(1, count).boxed().toList());
        assertThat(keys(braid.stream("c"))).isEqualTo(rows);
        site.write(count + 1);
        assertThat(keys(braid.stream("ring"))).containsExactly(count, count + 1);
        assertThat(site.numbers("SELECT total FROM v"))
            .containsExactly((count + 1) * (count + 2) / 2);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"IN_PROCESS, s", "SQL, c", "SQL, s", "HTTP, c"})
  void consumersBehindTheBackupGoOnAndThoseAheadOfItAreStopped(Way way, String name)
      throws Exception {
    CheckpointStore outside = CheckpointStore.inMemory();
    Position behind;
    Position ahead;
    try (Site site = original();
        Braid braid = site.connect(way)) {
      ChangeStream stream = braid.stream(name).untilNow();
      site.write(1);
      behind = end(stream);
      process(stream.group("inside"));
      process(stream.group("behind").checkpoints(outside));
      site.write(2);
      site.sql.update("BACKUP TO 'nightly'");
      // The original goes on after its backup was first opened, so time alone tells nothing.
      Database.open("jdbc:braid:file:" + folder.resolve("data/backups/nightly")).close();
      try (Site copy = new Site(folder.resolve("data/backups/nightly"))) {
        copy.write(10);
      }
      site.write(3);
      ahead = end(stream);
      process(stream.group("inside"));
      process(stream.group("ahead").checkpoints(outside));
    }

    try (Site site = new Site(folder.resolve("data/backups/nightly"));
        Braid braid = site.connect(way)) {
      ChangeStream stream = braid.stream(name).untilNow();
      assertThat(keys(stream.from(Start.after(behind)))).containsExactly(2L, 10L);
      assertThat(stream.from(Start.after(behind)).transactions().count().block(PATIENCE))
          .isEqualTo(2);
      Position carried = end(stream.from(Start.after(behind)));
      List<ConsumerGroup> groups =
          List.of(stream.group("inside"), stream.group("behind").checkpoints(outside));
      assertThat(groups).allSatisfy(group -> assertThat(process(group)).containsExactly(2L, 10L));
      site.write(11);
      assertThat(keys(stream.from(Start.after(carried)))).containsExactly(11L);
      assertThat(groups).allSatisfy(group -> assertThat(process(group)).containsExactly(11L));

      ConsumerGroup lost = stream.group("ahead").checkpoints(outside);
      for (Runnable reader :
          List.<Runnable>of(() -> keys(stream.from(Start.after(ahead))), () -> process(lost))) {
        assertThatThrownBy(reader::run)
            .isInstanceOf(StreamReplacedException.class)
            .hasMessageContaining("this position is later");
      }
      lost.seek(Start.snapshot()).block(PATIENCE);
      assertThat(process(lost)).containsExactlyInAnyOrder(1L, 2L, 10L, 11L);
    }
  }

  @Test
  void noLsnIsUsedTwiceAndALostOneIsRefused() throws Exception {
    long lost;
    String nextBefore;
    String nextAfter;
    try (Site site = original()) {
      site.write(1);
      long first =
          site.http.get("/v1/streams/s/poll?group=g").json().at("/events/0/lsn").longValue();
      nextBefore =
          site.http.get("/v1/streams/s/poll?group=g&ack=" + first).json().get("next").stringValue();
      site.write(2);
      site.http.sql("BACKUP DATABASE TO 'b'").json();
      site.write(3);
      nextAfter = site.http.get(nextBefore).json().get("next").stringValue();
      lost = Iterables.getLast(site.numbers("SELECT LSN() FROM c"));
    }
    try (Site site = new Site(folder.resolve("data/backups/b"))) {
      site.write(10, 11, 12, 13);
      assertThat(site.numbers("SELECT LSN() FROM c"))
          .doesNotContain(lost)
          .isSorted()
          .allMatch(lsn -> lsn < 1L << 53);
      site.http.get("/v1/streams/s/poll?group=g&ack=" + lost).assertProblem(400, "restored");
      site.http
          .with("Last-Event-ID", "" + lost)
          .get("/v1/streams/s/events")
          .assertProblem(400, "restored");
      site.http.get(nextAfter).assertProblem(400, "restored");
      JsonNode polled = site.http.get(nextBefore).json();
      assertThat(polled.get("events").valueStream().map(event -> event.at("/key/K").longValue()))
          .containsExactly(2L, 10L, 11L, 12L, 13L);
      assertThat(site.http.get(polled.get("next").stringValue()).json().get("events")).isEmpty();
    }
  }

  @Test
  void aClientOfAServerNamesNoPathAndNoBackupReplacesAnything() throws Exception {
    try (Site site = original();
        Sql remote = Sql.open(new BraidDataSource("jdbc:braid:" + site.server.url()))) {
      for (String place :
          List.of(folder.resolve("out").toString(), "../../out", "..", ".", "a/b", "a\\b")) {
        site.http.sql("BACKUP TO ?", place).assertProblem(403, "no path");
        assertThatThrownBy(() -> remote.update("BACKUP TO ?", place))
            .hasMessageContaining("no path");
      }
      Path neighbour =
          Files.createDirectories(folder.resolve("data/backups/b.tmp")).resolve("mine");
      Files.createFile(neighbour);
      remote.update("BACKUP TO 'b'");
      assertThatThrownBy(() -> remote.update("BACKUP TO 'b'")).hasMessageContaining("already");
      assertThatThrownBy(
              () -> site.sql.update("BACKUP TO ?", folder.resolve("data/999999.log").toString()))
          .hasMessageContaining("own files");

      assertThat(neighbour).exists();
      assertThat(folder.toFile().list()).containsExactly("data");
      assertThat(folder.resolve("data/backups").toFile().list())
          .containsExactlyInAnyOrder("b", "b.tmp");
    }
  }

  @Test
  void aDamagedFileEndsEveryReaderAndIsNoOutage() throws Exception {
    try (Site site = original()) {
      site.sql.update("CREATE TABLE notes (k BIGINT PRIMARY KEY, note VARCHAR)");
      site.sql.update("CREATE CDC n ON notes");
      for (int key = 0; key < 9; key++) {
        site.sql.update("INSERT INTO notes VALUES (?, ?)", key, "n".repeat(50_000));
      }
    }
    Path log =
        Collections.max(
            MoreFiles.listFiles(folder.resolve("data")),
            Comparator.comparing(file -> file.toFile().length()));
    byte[] bytes = Files.readAllBytes(log);
    bytes[bytes.length / 2] ^= 1;
    Files.write(log, bytes);

    try (Site site = new Site(folder.resolve("data"))) {
      site.http.sql("SELECT COUNT(*) FROM n").assertProblem(500, "damaged");
      for (Way way : Way.values()) {
        try (Braid braid = site.connect(way)) {
          ChangeStream stream = braid.stream("n").untilNow();
          for (Runnable reader :
              List.<Runnable>of(() -> keys(stream), () -> process(stream.group("g" + way)))) {
            assertThatThrownBy(reader::run)
                .as("%s", way)
                .isInstanceOf(BraidException.class)
                .hasMessageContaining("damaged");
          }
        }
      }
    }
  }
}
