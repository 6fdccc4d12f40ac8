package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.upsert;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.Row;
import dev.braid.core.Start;
import dev.braid.core.Transaction;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** What the engine adds to {@link SourceContract}, however it is reached. */
public abstract class EngineContract extends PruningContract {
  @Test
  public void eventsAndPositionsAreThoseOfTheInProcessSource() {
    new Churn(db, 2).run(10, 3);
    try (Braid direct = Braid.connect(db.url)) {
      ChangeStream same = direct.stream("orders_cdc");
      Function<ChangeEvent, List<Object>> all =
          event ->
              Arrays.asList(
                  event.id(),
                  event.lsn(),
                  event.timestamp(),
                  event.partitionId(),
                  event.operation(),
                  event.before(),
                  event.after(),
                  event.changed());
      Position position = same.transactions().elementAt(5).block(PATIENCE).position();

      assertThat(Lists.transform(history(orders), all::apply))
          .isEqualTo(Lists.transform(history(same), all::apply));
      assertThat(orders.transactions().elementAt(5).block(PATIENCE).position()).isEqualTo(position);
      assertThat(history(orders.from(Start.after(position))))
          .isNotEmpty()
          .isEqualTo(history(same.from(Start.after(position))));
    }
  }

  @Test
  public void valuesArriveExactly() {
    db.run(
        "CREATE TABLE t (k DECIMAL NOT NULL PRIMARY KEY DESC, l BIGINT, d DOUBLE, f FLOAT, ts TIMESTAMP, dt DATE, tm TIME, b VARBINARY_ENCODED,"
            + " s VARCHAR, c CHAR(4), j JSON, a VARCHAR ARRAY, n INTEGER, unset INTEGER)",
        "CREATE CDC c ON t",
        "UPSERT INTO t (k, l, d, f, ts, dt, tm, b, s, c, j, a, n) VALUES (1234567890123456789012345678.9012345678, 9007199254740993, 0.1, 0.1,"
            + " TO_TIMESTAMP('2024-03-05 13:14:15.123456789'), TO_DATE('1500-03-05 13:14:15.678'), TO_TIME('2024-03-05 13:14:15.678'),"
            + " X'00FF00', 'é😀\"''\n', 'ab', '{\"a\": 0.12345678901234567891}', ARRAY['it''s, ok', 'null'], NULL)");

    Row row = history(braid.stream("c")).get(0).after();

    assertThat(row.toMap())
        .containsExactly(
            entry("K", new BigDecimal("1234567890123456789012345678.9012345678")),
            entry("L", 9007199254740993L),
            entry("D", 0.1),
            entry("F", 0.1f),
            entry("TS", Instant.parse("2024-03-05T13:14:15.123456789Z")),
            entry("DT", Instant.parse("1500-03-05T13:14:15.678Z")),
            entry("TM", Instant.parse("2024-03-05T13:14:15.678Z")),
            entry("B", new byte[] {0, -1, 0}),
            entry("S", "é😀\"'\n"),
            entry("C", "ab"),
            entry("J", "{\"a\": 0.12345678901234567891}"),
            entry("A", List.of("it's, ok", "null")),
            entry("N", null));
  }

  @Test
  public void schemaChangesComeInOrderAndOldEventsKeepTheirShape() {
    db.run(
        upsert(1, 1),
        "ALTER TABLE orders DROP COLUMN note",
        "ALTER TABLE orders ADD note INTEGER",
        "UPSERT INTO orders VALUES (1, 2, 3)");

    List<ChangeBatch> batches = orders.untilNow().batches().collectList().block(PATIENCE);

    List<ChangeEvent> events = batches.stream().flatMap(batch -> batch.events().stream()).toList();
    assertThat(events).extracting(event -> event.schema().version()).containsExactly(1, 3);
    assertThat(events).extracting(event -> event.after().get("note")).containsExactly("note", 3);
    assertThat(batches.stream().flatMap(batch -> batch.schemaChanges().stream()))
        .allSatisfy(
            schema ->
                assertThat(schema.since())
                    .isBetween(events.get(0).timestamp(), events.get(1).timestamp()))
        .extracting(TableSchema::version)
        .containsExactly(2, 3);
  }

  @Test
  public void aGapIsRaisedOnlyIfAnUnreadChangeIsGoneAndCanBeSkippedOnRequest() {
    db.run("ALTER TABLE orders SET \"phoenix.max.lookback.age.seconds\" = 3600");
    db.write(1, 2);
    List<Position> positions =
        orders.untilNow().transactions().map(Transaction::position).collectList().block(PATIENCE);
    db.moveClock(Duration.ofHours(2));
    db.run(upsert(3, 1), "ALTER TABLE orders COMPACT");
    List<ChangesExpiredException> gaps = new CopyOnWriteArrayList<>();

    assertThatThrownBy(() -> history(orders.from(Start.after(positions.get(0)))))
        .isInstanceOf(ChangesExpiredException.class)
        .hasMessageContaining("Start.snapshot()");
    assertThat(ids(history(orders.from(Start.after(positions.get(1)))))).containsExactly(3L);
    assertThat(ids(history(orders))).containsExactly(3L);
    assertThat(ids(history(orders.from(Start.after(positions.get(0))).skipExpired(gaps::add))))
        .containsExactly(3L);
    assertThat(gaps)
        .singleElement()
        .satisfies(gap -> assertThat(gap.to()).isEqualTo(positions.get(1).timestamp().toInstant()));
  }

  @Test
  public void transactionsFromTheEarliestAreWholeWhenRetentionHasCutOneTable() {
    db.run(
        "CREATE TABLE brief (id BIGINT PRIMARY KEY) \"phoenix.max.lookback.age.seconds\" = 3600",
        "CREATE CDC brief_cdc ON brief");
    db.transaction(upsert(1, 1), "UPSERT INTO brief VALUES (1)");
    db.moveClock(Duration.ofHours(2));
    db.transaction(upsert(2, 1), "UPSERT INTO brief VALUES (2)");
    db.run("ALTER TABLE brief COMPACT");
    ChangeStream both = braid.stream("orders_cdc", "brief_cdc").untilNow();
    List<Transaction> seen = new ArrayList<>(both.transactions().collectList().block(PATIENCE));

    both.group("g").seek(Start.earliest()).block(PATIENCE);
    both.group("g")
        .processTransactions(transaction -> Mono.fromRunnable(() -> seen.add(transaction)))
        .run()
        .block(PATIENCE);

    assertThat(seen)
        .extracting(transaction -> ids(Lists.newArrayList(transaction.changes())))
        .containsExactly(List.of(2L, 2L), List.of(2L, 2L));
  }

  @Test
  public void readingsThatWouldRepeatRowsOrCutTransactionsAreRefused() {
    db.run("CREATE CHANGE STREAM again ON orders");

    assertThatThrownBy(() -> history(braid.stream("orders_cdc", "again")))
        .hasMessageContaining("show the same table");
    assertThatThrownBy(() -> orders.skipExpired(gap -> {}).transactions().blockFirst(PATIENCE))
        .hasMessageContaining("skipExpired()");
  }

  @Test
  public void aGroupKeepsItsChangesPastRetentionWhereverItsCheckpointsAre() {
    ConsumerGroup group = orders.group("away").checkpoints(CheckpointStore.inMemory());
    group.seek(Start.earliest()).block(PATIENCE);
    db.write(1);
    db.moveClock(Duration.ofDays(8));

    db.run("ALTER TABLE orders COMPACT");
    assertThat(ids(history(orders))).containsExactly(1L);

    group.drop().block(PATIENCE);
    db.run("ALTER TABLE orders COMPACT");
    assertThat(history(orders)).isEmpty();
  }

  @Test
  public void aSnapshotWithUntilGivesTheRowsOfAPastInstant() {
    db.write(1, 2, 3);
    Map<Long, Long> then = db.quantities();
    Instant past = nextMillisecond();
    nextMillisecond();
    db.run(upsert(1, 9), "DELETE FROM orders WHERE id = 2", upsert(4, 9));

    Map<Long, Long> copy = new HashMap<>();
    orders
        .from(Start.snapshot())
        .until(past)
        .events()
        .doOnNext(event -> TestDatabase.apply(event, copy))
        .blockLast(PATIENCE);

    assertThat(copy).isEqualTo(then);
  }

  @Test
  public void theFrontierPassesTheLastCommitAfterManySplitsAndMergesAndSilence() {
    for (int i = 0; i < 500; i++) {
      db.run("ALTER TABLE orders SPLIT AT (5)", "ALTER TABLE orders MERGE (4), (5)");
    }
    db.write(1);
    Hlc last = history(orders).get(0).timestamp();

    List<Hlc> frontier =
        orders
            .resolved()
            .takeUntil(resolved -> resolved.compareTo(last) > 0)
            .collectList()
            .block(PATIENCE);

    assertThat(frontier)
        .isSorted()
        .last()
        .satisfies(resolved -> assertThat(resolved).isGreaterThan(last));
  }

  @Test
  public void aBanksCopyBalancesAfterEveryTransactionThroughSplitsAndRestarts() {
    db.run(
        "CREATE TABLE savings (id BIGINT PRIMARY KEY, qty BIGINT) SPLIT ON (3, 6)",
        "CREATE CDC savings_cdc ON savings");
    db.transaction(
        IntStream.range(0, 10)
            .boxed()
            .flatMap(
                id -> Stream.of(upsert(id, 100), "UPSERT INTO savings VALUES (" + id + ", 100)"))
            .toArray(String[]::new));
    BankCopy copy = new BankCopy();
    Processor mirror =
        braid.stream("orders_cdc", "savings_cdc")
            .from(Start.snapshot())
            .group("mirror")
            .resumeFrom(Mono.fromSupplier(() -> copy.position))
            .processTransactions(transaction -> Mono.fromRunnable(() -> copy.apply(transaction)));
    Worker worker = mirror.start();

    for (int round = 1; round <= 4; round++) {
      List<CompletableFuture<Void>> tellers =
          IntStream.range(0, 3)
              .mapToObj(
                  seed ->
                      CompletableFuture.runAsync(
                          () -> transfer(new Random(seed)), task -> new Thread(task).start()))
              .toList();
      db.run(
          "ALTER TABLE orders SPLIT AT (" + 2 * round + ")",
          round % 2 == 1
              ? "ALTER TABLE savings MERGE (2), (3)"
              : "ALTER TABLE savings SPLIT AT (3)");
      Worker standby = mirror.start();
      worker.stop(PATIENCE).block(PATIENCE);
      worker = standby;
      tellers.forEach(CompletableFuture::join);
    }

    Map<String, Long> table = new HashMap<>();
    for (String name : List.of("ORDERS", "SAVINGS")) {
      table.putAll(
          ImmutableMap.copyOf(
              db.query(
                  "SELECT id, qty FROM " + name,
                  row -> Map.entry(name + row.getLong(1), row.getLong(2)))));
    }
    waitUntil(() -> copy.transactions.get() == 1 + 4 * 3 * 20 || !copy.faults.isEmpty());
    assertThat(copy.faults).isEmpty();
    assertThat(copy.balances).isEqualTo(table);
  }

  private void transfer(Random random) {
    for (int done = 0; done < 20; ) {
      int amount = random.nextInt(1, 50);
      try {
        db.transaction(
            "UPDATE orders SET qty = qty - " + amount + " WHERE id = " + random.nextInt(10),
            "UPDATE savings SET qty = qty + " + amount + " WHERE id = " + random.nextInt(10));
        done++;
      } catch (IllegalStateException e) {
        assertThat(((SQLException) e.getCause()).getSQLState()).isEqualTo("40001");
      }
    }
  }

  private static final class BankCopy {
    final Map<String, Long> balances = new ConcurrentHashMap<>();
    final List<String> faults = new CopyOnWriteArrayList<>();
    final AtomicInteger transactions = new AtomicInteger();
    volatile Position position;

    void apply(Transaction transaction) {
      for (ChangeEvent change : transaction.changes()) {
        Long old =
            balances.put(change.table() + TestDatabase.id(change), change.after().getLong("qty"));
        if (!Objects.equals(old, change.before() == null ? null : change.before().getLong("qty"))) {
          faults.add("The copy was not the source's state before " + change);
        }
      }
      if (balances.values().stream().mapToLong(Long::longValue).sum() != 2_000) {
        faults.add("The total is wrong after " + transaction);
      }
      position = transaction.position();
      transactions.incrementAndGet();
    }
  }
}
