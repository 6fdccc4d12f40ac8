package dev.braid.engine.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.core.jdbc.Sql;
import dev.braid.engine.jdbc.BraidDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The process that {@link RandomKillTest} kills. One thread makes numbered commits and prints each
 * number that is acknowledged. Another repeats a chore, and prints "+" before and "-" after the
 * statement that is the chore itself.
 */
final class Workload {
  static final int KEYS = 64;
  static final int BULK = 1200;

  static final List<String> SCHEMA =
      List.of(
          "CREATE TABLE accounts (k BIGINT PRIMARY KEY, v BIGINT)",
          "CREATE CDC accounts_cdc ON accounts",
          "CREATE CHANGE STREAM latest ON accounts WITH (COMPACTION = 'key')",
          "CREATE TABLE ledger (k BIGINT PRIMARY KEY, v BIGINT)",
          "CREATE CHANGE STREAM entries ON ledger",
          "CREATE MATERIALIZED VIEW total STREAMING AS SELECT COUNT(*) AS n, SUM(k) AS s FROM entries",
          "CREATE TABLE sessions (k BIGINT PRIMARY KEY, v BIGINT) TTL = 60",
          "CREATE CDC sessions_cdc ON sessions",
          "CREATE TABLE wide (k BIGINT PRIMARY KEY, v BIGINT)",
          "CREATE CDC wide_cdc ON wide",
          "CREATE TABLE brief (k BIGINT PRIMARY KEY, v BIGINT) \"phoenix.max.lookback.age.seconds\" = 1",
          "CREATE CDC brief_cdc ON brief",
          "CREATE CHANGE STREAM brief_latest ON brief WITH (COMPACTION = 'key')",
          "CREATE TABLE bulk (k BIGINT PRIMARY KEY, v BIGINT)",
          "CREATE CHANGE STREAM bulk_events ON bulk",
          "CREATE MATERIALIZED VIEW counts STREAMING AS SELECT k, COUNT(*) AS n FROM bulk_events GROUP BY k",
          IntStream.range(0, BULK)
              .mapToObj(key -> "(" + key + ", 0)")
              .collect(Collectors.joining(", ", "UPSERT INTO wide VALUES ", "")));

  private final Sql sql;
  private final Random random;
  private final AtomicLong ahead;

  private Workload(Sql sql, Random random, AtomicLong ahead) {
    this.sql = sql;
    this.random = random;
    this.ahead = ahead;
  }

  /** The accounts that a numbered commit sets to its number, and last the one that it deletes. */
  static long[] accountsOf(long commit) {
    return new SplittableRandom(commit).longs(0, KEYS).distinct().limit(4).toArray();
  }

  /** Warms up, and then reads the URL, the chore and the seed from a line each. */
  public static void main(String[] arguments) throws IOException, SQLException {
    try (Sql warm = Sql.open(new BraidDataSource("jdbc:braid:mem:warm"))) {
      warm.update(SCHEMA.get(0));
      warm.update("UPSERT INTO accounts VALUES (1, 1)");
    }
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    String url = orders.readLine();
    Chore chore = Chore.valueOf(orders.readLine());
    Random random = new Random(Long.parseLong(orders.readLine()));
    AtomicLong ahead = new AtomicLong();
    InstantSource time = () -> Instant.now().plusMillis(ahead.get());
    try (Database database = Database.open(url, time.withZone(ZoneOffset.UTC));
        Sql sql = Sql.open(new BraidDataSource(url))) {
      // Earlier runs have moved the database's time ahead.
      ahead.set(database.resolved().epochMilli() - time.millis());
      CountDownLatch committing = new CountDownLatch(1);
      background(() -> commit(url, committing));
      background(orders::read);
      Uninterruptibles.awaitUninterruptibly(committing);
      while (true) {
        new Workload(sql, random, ahead).run(chore);
      }
    } catch (SQLException | RuntimeException e) {
      giveUp(e);
    }
  }

  /** Ends the process if the work fails or ends, as it does when the test is gone. */
  private static void background(Callable<?> work) {
    new Thread(
            () -> {
              try {
                giveUp(work.call());
              } catch (Exception e) {
                giveUp(e);
              }
            })
        .start();
  }

  private static void giveUp(Object reason) {
    System.out.println("failed: " + reason);
    Runtime.getRuntime().halt(1);
  }

  private static Object commit(String url, CountDownLatch committing) throws SQLException {
    try (Sql sql = Sql.open(new BraidDataSource(url))) {
      long last = sql.first("SELECT COUNT(*) FROM ledger", row -> row.getLong(1));
      sql.connection().setAutoCommit(false);
      for (long number = last + 1; ; number++) {
        long[] keys = accountsOf(number);
        for (int i = 0; i < 3; i++) {
          sql.update("UPSERT INTO accounts VALUES (?, ?)", keys[i], number);
        }
        sql.update("DELETE FROM accounts WHERE k = ?", keys[3]);
        sql.update("UPSERT INTO ledger VALUES (?, ?)", number, number);
        sql.connection().commit();
        System.out.println(number);
        committing.countDown();
      }
    }
  }

  private void run(Chore chore) throws SQLException {
    switch (chore) {
      case COMMIT -> {
        sql.connection().setAutoCommit(false);
        fill("bulk");
        System.out.println("+");
        sql.connection().setAutoCommit(true);
        System.out.println("-");
      }
      case SPLIT, MERGE -> {
        int key = random.nextInt(1, KEYS);
        run(chore == Chore.SPLIT, "ALTER TABLE accounts SPLIT AT (" + key + ")");
        run(chore == Chore.MERGE, "ALTER TABLE accounts MERGE (" + (key - 1) + "), (" + key + ")");
      }
      case SWEEP -> {
        fill("sessions");
        ahead.addAndGet(61_000);
        run(true, "ALTER TABLE sessions COMPACT");
      }
      case BACKFILL -> {
        run(false, "ALTER TABLE wide DROP COLUMN IF EXISTS twice");
        run(true, "ALTER TABLE wide ADD twice BIGINT USING k * 2");
      }
      case COMPACTION -> {
        fill("brief");
        ahead.addAndGet(2000);
        fill("brief");
        run(true, "ALTER TABLE brief COMPACT");
        run(true, "ALTER TABLE accounts COMPACT");
      }
      case DROP -> {
        run(false, "CREATE TABLE IF NOT EXISTS doomed (k BIGINT PRIMARY KEY, v BIGINT)");
        run(false, "CREATE CDC IF NOT EXISTS doomed_cdc ON doomed");
        run(false, "CREATE CHANGE STREAM IF NOT EXISTS doomed_events ON doomed");
        fill("doomed");
        run(true, "DROP CHANGE STREAM doomed_events");
        run(true, "DROP TABLE doomed");
      }
      case VIEW -> {
        fill("bulk");
        run(true, "SELECT SUM(n) FROM counts");
      }
    }
  }

  private void fill(String table) throws SQLException {
    sql.update("UPSERT INTO " + table + " SELECT k, ? FROM wide", random.nextLong());
  }

  private void run(boolean announced, String text) throws SQLException {
    try (PreparedStatement statement = sql.prepare(text)) {
      if (announced) {
        System.out.println("+");
      }
      statement.execute();
      if (announced) {
        System.out.println("-");
      }
    }
  }
}
