package dev.braid.server.command;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.braid.reactor.Braid;
import dev.braid.reactor.TestDatabase;
import dev.braid.server.api.Http;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/**
 * Servers and consumers in processes of their own, killed with no warning while rows are written.
 */
@Timeout(240)
class KillTest {
  private static final int KEYS = 50;

  @TempDir private Path folder;

  @Test
  void aKilledServerLosesNothingThatItAcknowledgedAndTheSdkGoesOn() throws Exception {
    try (Jvms jvms = new Jvms(folder)) {
      Jvms.Serving server = jvms.serve("0", Map.of());
      String url = server.url();
      Http http = new Http(url);
      http.sql("CREATE TABLE t (k BIGINT PRIMARY KEY)").json();
      http.sql("CREATE CHANGE STREAM s ON t").json();
      http.sql("CREATE MATERIALIZED VIEW v STREAMING AS SELECT count(*), sum(k) FROM s").json();
      List<Long> acknowledged = new CopyOnWriteArrayList<>();
      List<Long> observed = new CopyOnWriteArrayList<>();
      Set<Long> processed = ConcurrentHashMap.newKeySet();
      AtomicLong keys = new AtomicLong();
      AtomicLong offset = new AtomicLong();
      try (Braid braid = Braid.connect(url)) {
        Disposable reader =
            braid.stream("s").events().subscribe(event -> observed.add(event.key().getLong("k")));
        braid.stream("s")
            .group("workers")
            .process(event -> Mono.fromRunnable(() -> processed.add(event.key().getLong("k"))))
            .start();
        for (int kill = 0; kill < 2; kill++) {
          int enough = acknowledged.size() + 40;
          long before = offset.get();
          List<CompletableFuture<Void>> clients =
              List.of(
                  untilKilled(
                      () -> {
                        try (Connection connection =
                                DriverManager.getConnection("jdbc:braid:" + url);
                            Statement insert = connection.createStatement()) {
                          while (true) {
                            insert.execute("INSERT INTO t VALUES (" + keys.incrementAndGet() + ")");
                            acknowledged.add(keys.get());
                          }
                        }
                      }),
                  untilKilled(
                      () -> {
                        while (true) {
                          JsonNode events =
                              http.get("/v1/streams/s/poll?group=polled&limit=5&wait=1s")
                                  .json()
                                  .get("events");
                          for (JsonNode event : events) {
                            offset.set(
                                http.post(
                                        "/v1/streams/s/commit",
                                        "{\"group\": \"polled\", \"lsn\": "
                                            + event.get("lsn")
                                            + "}")
                                    .json()
                                    .get("committed_lsn")
                                    .longValue());
                          }
                          http.sql("SELECT * FROM v").json();
                        }
                      }));
          waitUntil(() -> acknowledged.size() >= enough && offset.get() > before + 5);
          Jvms.kill(server.process());
          clients.forEach(CompletableFuture::join);
          server = jvms.serve(server.port(), Map.of());
          assertThat(
                  http.post("/v1/streams/s/commit", "{\"group\": \"polled\", \"lsn\": 0}")
                      .json()
                      .get("committed_lsn")
                      .longValue())
              .isBetween(offset.get(), offset.get() + 1);
        }
        http.sql("INSERT INTO t VALUES (?)", keys.incrementAndGet()).json();
        List<Long> table =
            http.sql("SELECT k FROM t")
                .json()
                .get("rows")
                .valueStream()
                .map(row -> row.get(0).longValue())
                .toList();
        assertThat(table).containsAll(acknowledged);
        assertThat(http.sql("SELECT count, sum FROM v").json().at("/rows/0"))
            .hasToString("[" + table.size() + "," + table.stream().mapToLong(k -> k).sum() + "]");
        waitUntil(() -> observed.size() >= table.size() && processed.size() >= table.size());
        reader.dispose();
        assertThat(observed).isEqualTo(table);
        assertThat(processed).containsExactlyInAnyOrderElementsOf(table);
      }
    }
  }

  private static CompletableFuture<Void> untilKilled(Callable<Void> client) {
    return CompletableFuture.runAsync(
        () ->
            assertThatThrownBy(client::call)
                .satisfiesAnyOf(
                    failure -> assertThat(failure).isInstanceOf(UncheckedIOException.class),
                    failure -> assertThat(((SQLException) failure).getSQLState()).startsWith("08")),
        task -> new Thread(task).start());
  }

  @Test
  void threeConsumersThatAreKilledWhilePartitionsSplitEndWithACopyOfTheTable() throws Exception {
    SplittableRandom random = new SplittableRandom(7);
    Path journal = Files.createFile(folder.resolve("journal"));
    try (Jvms jvms = new Jvms(folder)) {
      String url = jvms.serve("0", Map.of()).url();
      Http http = new Http(url);
      http.sql("CREATE TABLE t (k BIGINT PRIMARY KEY, v BIGINT) SPLIT ON (15, 35)").json();
      http.sql("CREATE CDC c ON t").json();
      List<Process> consumers = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        consumers.add(jvms.start(Copier.class, Map.of(), url, journal.toString()));
      }
      for (int round = 0; round < 3; round++) {
        int victim = random.nextInt(3);
        String mark = " " + consumers.get(victim).pid() + "\n";
        long seen = Files.size(journal);
        // The victim dies at work: just after it has been seen to copy something.
        await()
            .pollInterval(Duration.ofMillis(20))
            .atMost(TestDatabase.PATIENCE)
            .until(
                () -> {
                  write(http, random);
                  return Files.readString(journal).substring((int) seen).contains(mark);
                });
        http.sql("ALTER TABLE t SPLIT AT (?)", random.nextInt(1, KEYS)).json();
        write(http, random);
        Jvms.kill(consumers.get(victim));
        http.sql("ALTER TABLE t SPLIT AT (?)", random.nextInt(1, KEYS)).json();
        write(http, random);
        consumers.set(victim, jvms.start(Copier.class, Map.of(), url, journal.toString()));
      }
      long events = http.sql("SELECT COUNT(*) FROM c").json().at("/rows/0/0").longValue();
      waitUntil(() -> copied(journal).size() == events);
      Map<Long, Long> copy = new HashMap<>();
      copied(journal)
          .values()
          .forEach(
              change ->
                  copy.compute(
                      change.get(0), (key, old) -> change.get(1) < 0 ? null : change.get(1)));
      assertThat(copy)
          .isNotEmpty()
          .isEqualTo(
              http.sql("SELECT k, v FROM t")
                  .json()
                  .get("rows")
                  .valueStream()
                  .collect(
                      Collectors.toMap(
                          row -> row.get(0).longValue(), row -> row.get(1).longValue())));
    }
  }

  private static void write(Http http, SplittableRandom random) {
    http.sql("DELETE FROM t WHERE k = ?", random.nextInt(KEYS)).json();
    http.sql(
            random
                .ints(8, 0, KEYS)
                .mapToObj(key -> "(" + key + ", " + random.nextInt(1_000_000) + ")")
                .collect(Collectors.joining(", ", "UPSERT INTO t VALUES ", "")))
        .json();
  }

  /** Each change's key and value by its lsn, in the order of first delivery. */
  private static Map<Long, List<Long>> copied(Path journal) throws IOException {
    Map<Long, List<Long>> changes = new LinkedHashMap<>();
    String text = Files.readString(journal);
    text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .map(line -> Pattern.compile(" ").splitAsStream(line).map(Long::valueOf).toList())
        .forEach(numbers -> changes.putIfAbsent(numbers.get(0), numbers.subList(1, 3)));
    return changes;
  }

  /** A member of the group, which appends each change to a file that all of them share. */
  static final class Copier {
    private Copier() {}

    public static void main(String[] arguments) throws IOException {
      try (Braid braid = Braid.connect(arguments[0]);
          FileOutputStream journal = new FileOutputStream(arguments[1], true)) {
        braid.stream("c")
            .group("copy")
            .lease(Duration.ofSeconds(1))
            .process(
                event ->
                    Mono.fromCallable(
                        () -> {
                          long value = event.isDelete() ? -1 : event.after().getLong("v");
                          journal.write(
                              (event.lsn()
                                      + " "
                                      + event.key().getLong("k")
                                      + " "
                                      + value
                                      + " "
                                      + ProcessHandle.current().pid()
                                      + "\n")
                                  .getBytes(UTF_8));
                          return true;
                        }))
            .run()
            .block();
      }
    }
  }
}
