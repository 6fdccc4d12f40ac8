package dev.braid.test.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.RateLimiter;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.SourceSettings;
import dev.braid.core.jdbc.Sql;
import dev.braid.reactor.Braid;
import dev.braid.reactor.Worker;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import reactor.core.publisher.Mono;

/** A group follows a table of a real cluster through everything that can happen to it. */
@EnabledIfSystemProperty(named = Cluster.URL_PROPERTY, matches = ".+")
class ClusterEnduranceTest {
  /** Short, because a row expires only once it is older. */
  private static final Duration LOOKBACK = Duration.ofMinutes(3);

  private static final int WRITERS = 4;
  private static final int ROWS = 2_000;
  private static final int EXPIRING = 2_000;

  private final String table = Cluster.name();
  private final String cdc = table + "_CDC";
  private final AtomicLong values = new AtomicLong();

  /** Each committed change, as its row, its kind, and the value that it wrote or removed. */
  private final Set<String> written = ConcurrentHashMap.newKeySet();

  private final Set<String> received = ConcurrentHashMap.newKeySet();
  private final Map<String, Long> copy = new ConcurrentHashMap<>();
  private final Map<String, Long> versions = new ConcurrentHashMap<>();
  private final Set<String> expired = ConcurrentHashMap.newKeySet();
  private final Set<String> busyMembers = ConcurrentHashMap.newKeySet();
  private final AtomicInteger late = new AtomicInteger();
  private final AtomicInteger repeated = new AtomicInteger();
  private final AtomicInteger reordered = new AtomicInteger();

  @Test
  void aGroupLosesNothingAcrossSplitsMergesExpiryAndARestart() throws Exception {
    Cluster.execute(
        "CREATE TABLE "
            + table
            + " (K VARCHAR PRIMARY KEY, V BIGINT) TTL='V < 0', \"phoenix.max.lookback.age.seconds\"="
            + LOOKBACK.toSeconds());
    Cluster.execute("CREATE CDC " + cdc + " ON " + table);
    Cluster.awaitEnabled(table);
    writeExpiring();
    Instant expirable = Instant.now().plus(LOOKBACK);

    AtomicBoolean writing = new AtomicBoolean(true);
    ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
    try (Braid one = connect();
        Braid two = connect();
        Braid three = connect()) {
      Worker first = join(one, "first");
      Worker second = join(two, "second");
      List<Future<Void>> writes =
          IntStream.range(0, WRITERS)
              .mapToObj(writer -> writers.submit(() -> write(writer, writing)))
              .toList();
      for (String key : List.of("1000", "0500", "1500")) {
        Cluster.split(table, key);
      }
      await().atMost(Cluster.PATIENCE).until(() -> busyMembers.size() == 2);
      Cluster.merge(table);
      first.stop(Duration.ofSeconds(30)).block();
      Worker third = join(three, "third");
      Cluster.merge(table);
      Cluster.merge(table);
      Cluster.split(table, "0750");
      Instant reshaped = Instant.now();
      await().atMost(LOOKBACK).until(() -> Instant.now().isAfter(expirable));
      // Before the compaction, which lets the oldest events go.
      long held = Cluster.count(cdc + " WHERE PHOENIX_ROW_TIMESTAMP() < ?", reshaped);
      long byRecipe = documentedRecipe(reshaped);
      Cluster.compact(table);
      Cluster.execute("UPSERT INTO " + table + " VALUES ('0000-expiring-0', 1)");
      written.add("0000-expiring-0 upsert 1");
      writing.set(false);
      for (Future<Void> write : writes) {
        write.get();
      }

      await()
          .atMost(LOOKBACK)
          .untilAsserted(
              () -> {
                assertThat(Sets.difference(written, received).size())
                    .as("changes to come")
                    .isZero();
                assertThat(EXPIRING - expired.size()).as("expiries to come").isZero();
                assertThat(copy.get("0000-expiring-0")).isEqualTo(1);
              });
      second.stop(Duration.ofSeconds(30)).block();
      third.stop(Duration.ofSeconds(30)).block();
      System.out.printf(
          Locale.ROOT,
          "Braid delivered %,d of %,d changes and %,d expiries: %,d late, %,d repeated, %,d out of order.%n"
              + "The documented recipe lost %,d of the %,d events that Phoenix held up to the last split.%n",
          received.size(),
          written.size(),
          expired.size(),
          late.get(),
          repeated.get(),
          reordered.get(),
          held - byRecipe,
          held);
      assertThat(received).isEqualTo(written);
      assertThat(copy)
          .isEqualTo(
              Cluster.list(
                      "SELECT K, V FROM " + table,
                      row -> Map.entry(row.getString(1), row.getLong(2)))
                  .stream()
                  .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
      assertThat(repeated).hasValue(0);
      assertThat(reordered).hasValue(0);
      assertThat(busyMembers).containsExactlyInAnyOrder("first", "second", "third");
    } finally {
      writing.set(false);
      writers.shutdown();
      Cluster.execute("DROP TABLE " + table);
    }
  }

  private static Braid connect() {
    return Braid.connect(Cluster.dataSource(), SourceSettings.defaults().withMaxLookback(LOOKBACK));
  }

  private Worker join(Braid braid, String member) {
    return braid.stream(cdc)
        .group("copy")
        .concurrency(8)
        .process(event -> Mono.fromRunnable(() -> apply(event, member)))
        .start();
  }

  /** Applies events as they come, with no help from versions. */
  private void apply(ChangeEvent event, String member) {
    busyMembers.add(member);
    String key = event.key().getString("K");
    long value = (event.isDelete() ? event.before() : event.after()).getLong("V");
    boolean fresh =
        event.operation() == Operation.TTL_DELETE
            ? expired.add(key)
            : received.add(key + (event.isDelete() ? " delete " : " upsert ") + value);
    Long previous = versions.put(key, event.version());
    if (event.isLate()) {
      late.incrementAndGet();
    } else if (!fresh) {
      repeated.incrementAndGet();
    } else if (previous != null && previous > event.version()) {
      reordered.incrementAndGet();
    }
    copy.compute(key, (row, old) -> event.isDelete() ? null : value);
  }

  private void writeExpiring() throws SQLException {
    try (Sql sql = Sql.open(Cluster.dataSource())) {
      sql.connection().setAutoCommit(false);
      for (int i = 0; i < EXPIRING; i++) {
        String key = String.format(Locale.ROOT, "%04d-expiring-%d", i % ROWS, i);
        sql.update("UPSERT INTO " + table + " VALUES (?, -1)", key);
        written.add(key + " upsert -1");
      }
      sql.connection().commit();
    }
  }

  /** Each writer has rows of its own, spread over all regions. */
  private Void write(int writer, AtomicBoolean writing) throws SQLException {
    Random random = new Random(writer);
    Map<String, Long> rows = new HashMap<>();
    RateLimiter commits = RateLimiter.create(20);
    try (Sql sql = Sql.open(Cluster.dataSource())) {
      sql.connection().setAutoCommit(false);
      while (writing.get()) {
        commits.acquire();
        for (int row : random.ints(0, ROWS / WRITERS).distinct().limit(10).toArray()) {
          String key = String.format(Locale.ROOT, "%04d", row * WRITERS + writer);
          if (rows.containsKey(key) && random.nextInt(10) == 0) {
            sql.update("DELETE FROM " + table + " WHERE K = ?", key);
            written.add(key + " delete " + rows.remove(key));
          } else {
            rows.put(key, values.incrementAndGet());
            sql.update("UPSERT INTO " + table + " VALUES (?, ?)", key, rows.get(key));
            written.add(key + " upsert " + rows.get(key));
          }
        }
        sql.connection().commit();
      }
    }
    return null;
  }

  /**
   * How many events Phoenix's documentation finds: each partition's, from its start to its end
   * time.
   */
  private long documentedRecipe(Instant until) throws SQLException {
    long found = 0;
    for (Object[] bounds :
        Cluster.list(
            "SELECT DISTINCT PARTITION_ID, PARTITION_START_TIME, PARTITION_END_TIME FROM SYSTEM.CDC_STREAM WHERE TABLE_NAME = ?",
            row ->
                new Object[] {
                  row.getString(1),
                  Instant.ofEpochMilli(row.getLong(2)),
                  row.getObject(3) == null ? until : Instant.ofEpochMilli(row.getLong(3))
                },
            table)) {
      found +=
          Cluster.count(
              cdc
                  + " WHERE PARTITION_ID() = ? AND PHOENIX_ROW_TIMESTAMP() >= ? AND PHOENIX_ROW_TIMESTAMP() < ?",
              bounds);
    }
    return found;
  }
}
