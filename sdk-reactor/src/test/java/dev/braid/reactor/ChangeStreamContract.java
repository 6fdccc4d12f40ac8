package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.upsert;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Origin;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.Transaction;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.schema.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** The engine's change streams and the capture of a whole database, however it is reached. */
public abstract class ChangeStreamContract extends SourceContract {
  private static String table(String name) {
    return "CREATE TABLE " + name + " (id BIGINT PRIMARY KEY, qty BIGINT)";
  }

  private static String text(ChangeEvent event) {
    return event.table() + TestDatabase.id(event);
  }

  private static String version(TableSchema schema) {
    return schema.table().name() + (schema.isDropped() ? " dropped" : schema.version());
  }

  private static List<String> texts(Iterable<ChangeEvent> events) {
    return ImmutableList.copyOf(Iterables.transform(events, ChangeStreamContract::text));
  }

  @Test
  public void theWholeDatabaseComesInCommitOrderAsTablesComeAndGo() {
    ChangeStream all = braid.stream("*");
    assertThatThrownBy(() -> history(all))
        .isInstanceOf(UnknownStreamException.class)
        .hasMessageContaining("ALTER DATABASE SET CDC = ON");
    db.run(upsert(0, 0), "ALTER DATABASE SET CDC = ON", table("a"));
    db.transaction(upsert(1, 1), "UPSERT INTO a VALUES (1, 1), (2, 1)");
    db.run(
        "ALTER TABLE a ADD n INTEGER DEFAULT 7",
        upsert(2, 1),
        "DROP TABLE a",
        table("a"),
        "UPSERT INTO a VALUES (3, 1)");

    assertThat(
            all.untilNow()
                .transactions()
                .map(transaction -> texts(transaction.changes()))
                .collectList()
                .block(PATIENCE))
        .containsExactly(
            List.of("ORDERS1", "A1", "A2"), List.of("A1", "A2"), List.of("ORDERS2"), List.of("A3"));
    assertThat(history(all))
        .filteredOn(event -> event.origin() == Origin.BACKFILL)
        .extracting(event -> event.changed().get("n"))
        .containsExactly(7, 7);
    assertThat(
            all.untilNow()
                .batches()
                .flatMapIterable(ChangeBatch::schemaChanges)
                .collectList()
                .block(PATIENCE))
        .extracting(ChangeStreamContract::version)
        .containsExactly("A1", "A2", "A dropped", "A1");
    assertThat(all.schemas().block(PATIENCE))
        .extracting(ChangeStreamContract::version)
        .containsExactly("ORDERS1", "A1", "A2", "A dropped", "A1");
    assertThat(orders.schemas().block(PATIENCE))
        .extracting(ChangeStreamContract::version)
        .containsExactly("ORDERS1");
    assertThat(texts(history(all.from(Start.snapshot()))))
        .containsExactly("ORDERS0", "ORDERS1", "ORDERS2", "A3");
    assertThat(history(all)).containsAll(history(orders).subList(1, 3));
  }

  @Test
  public void aGroupOnTheWholeDatabaseFollowsItsTablesAndNotItsOwnProgress() {
    db.run("DROP TABLE orders", "ALTER DATABASE SET CDC = ON");
    List<ChangeEvent> seen = new CopyOnWriteArrayList<>();
    Supplier<Worker> start =
        () ->
            braid.stream("*")
                .group("g")
                .concurrency(4)
                .process(event -> Mono.fromRunnable(() -> seen.add(event)))
                .start();
    Worker worker = start.get();
    for (int round = 0; round < 6; round++) {
      db.run(
          table("t"),
          "UPSERT INTO t VALUES (1, " + round + ")",
          "ALTER TABLE t SPLIT AT (5)",
          "UPSERT INTO t VALUES (9, " + round + ")",
          "DROP TABLE t");
      if (round == 1) {
        waitUntil(() -> seen.size() == 4);
        worker.stop(PATIENCE).block(PATIENCE);
      } else if (round == 3) {
        worker = start.get();
      }
    }
    waitUntil(() -> seen.size() >= 12);
    worker.stop(PATIENCE).block(PATIENCE);

    assertThat(seen).containsExactlyInAnyOrderElementsOf(history(braid.stream("*"))).hasSize(12);
    assertThat(
            seen.stream()
                .filter(event -> TestDatabase.id(event) == 1)
                .map(event -> event.after().getLong("qty")))
        .isSorted();
    assertThat(braid.stream("*").group("g").info().block(PATIENCE).partitions()).hasSize(1);
  }

  @Test
  public void aSnapshotAndTheTransactionsAfterItAddUpToTablesThatExpireAndGainColumns() {
    db.run("ALTER DATABASE SET CDC = ON", table("a") + " TTL = 'qty % 7 = 0'");
    CompletableFuture<Void> underWay = new CompletableFuture<>();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              Random random = new Random(1);
              for (int i = 1; i <= 200; i++) {
                db.transaction(
                    upsert(random.nextInt(40), i),
                    "UPSERT INTO a VALUES (" + random.nextInt(40) + ", " + i + ")");
                if (i % 40 == 0) {
                  underWay.complete(null);
                  db.run(
                      "ALTER TABLE a SPLIT AT (" + i / 6 + ")",
                      "ALTER TABLE a ADD c" + i + " BIGINT USING qty + 1",
                      "DELETE FROM orders WHERE id < 9");
                }
              }
            });
    CompletableFuture.anyOf(underWay, writer).join();
    Map<String, Long> copy = new ConcurrentHashMap<>();
    Disposable reader =
        braid.stream("*")
            .from(Start.snapshot())
            .transactions()
            .flatMapIterable(Transaction::changes)
            .subscribe(
                event ->
                    copy.compute(
                        text(event),
                        (row, old) -> event.isDelete() ? null : event.after().getLong("qty")));
    writer.join();

    Map<String, Long> tables = new HashMap<>();
    for (String table : List.of("ORDERS", "A")) {
      tables.putAll(
          ImmutableMap.copyOf(
              db.query(
                  "SELECT id, qty FROM " + table,
                  row -> Map.entry(table + row.getLong(1), row.getLong(2)))));
    }
    waitUntil(() -> copy.equals(tables));
    reader.dispose();
  }

  @Test
  public void aSnapshotOfSeveralTablesResumesAfterAnyRowThoughOneIsDropped() {
    db.run(
        table("a"),
        "CREATE CHANGE STREAM s ON orders, a",
        upsert(1, 1),
        upsert(2, 1),
        "UPSERT INTO a VALUES (1, 1), (2, 1)");
    ChangeStream stream = braid.stream("s");
    ChangeBatch snapshot =
        stream
            .from(Start.snapshot())
            .batches()
            .filter(batch -> !batch.events().isEmpty())
            .blockFirst(PATIENCE);
    db.run("UPSERT INTO a VALUES (2, 2)", "DROP TABLE a");

    List<String> all = List.of("ORDERS1", "ORDERS2", "A1", "A2", "A2");
    for (int row = 0; row < 4; row++) {
      assertThat(texts(history(stream.from(Start.after(snapshot.positions().apply(row))))))
          .containsExactlyInAnyOrderElementsOf(all.subList(row + 1, all.size()));
    }
  }

  @Test
  public void aFilteredOrCompactedStreamGivesEventsAndRefusesTransactions() {
    db.run(
        "CREATE CHANGE STREAM gone ON orders WITH (INCLUDE = 'DELETE')",
        "CREATE CHANGE STREAM latest ON orders WITH (COMPACTION = 'key')");
    db.write(1, 2, 1, 3);
    db.run("DELETE FROM orders WHERE id = 2", "ALTER TABLE orders COMPACT");

    assertThat(ids(history(braid.stream("gone")))).containsExactly(2L);
    assertThat(ids(history(braid.stream("latest")))).containsExactly(1L, 3L, 2L);
    for (String name : List.of("gone", "latest")) {
      ChangeStream stream = braid.stream(name).untilNow();
      assertThatThrownBy(() -> stream.transactions().blockLast(PATIENCE))
          .hasMessageContaining("cannot give whole transactions");
      assertThatThrownBy(
              () ->
                  stream
                      .group("g")
                      .processTransactions(transaction -> Mono.empty())
                      .run()
                      .block(PATIENCE))
          .hasMessageContaining("cannot give whole transactions");
    }
  }

  @Test
  public void aReaderThatFallsBehindAStreamsLimitIsToldAndOtherStreamsKeepAll() {
    db.run("CREATE CHANGE STREAM ring ON orders WITH (MAX_EVENTS = 2)");
    ChangeStream ring = braid.stream("ring");
    Position start = ring.position().block(PATIENCE);
    db.write(1, 2, 3);

    assertThatThrownBy(() -> history(ring.from(Start.after(start))))
        .isInstanceOf(ChangesExpiredException.class);
    assertThat(ids(history(ring))).containsExactly(2L, 3L);
    assertThat(history(orders)).hasSize(3);
  }

  @Test
  public void aPausedStreamHoldsItsReadersAndADroppedOneEndsThem() {
    db.run("CREATE CHANGE STREAM s ON orders", "ALTER CHANGE STREAM s PAUSE");
    List<ChangeEvent> seen = new CopyOnWriteArrayList<>();
    CompletableFuture<?> reader = braid.stream("s").events().doOnNext(seen::add).then().toFuture();
    db.write(1);
    assertThat(history(orders)).hasSize(1);
    assertThat(seen).isEmpty();

    db.run("ALTER CHANGE STREAM s RESUME");
    waitUntil(() -> seen.size() == 1);
    braid.stream("s").untilNow().group("g").process(event -> Mono.empty()).run().block(PATIENCE);
    assertThat(
            db.query(
                "SHOW CONSUMER GROUPS ON s",
                row -> row.getString(1) + " " + row.getString(2) + " " + row.getLong(3)))
        .containsExactly("g WORKERS 1");

    db.run(upsert(2, 1), "DROP CHANGE STREAM s", "CREATE CHANGE STREAM s ON orders", upsert(3, 1));
    assertThat(reader)
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .withCauseInstanceOf(StreamReplacedException.class);
    seen.clear();
    braid.stream("s")
        .untilNow()
        .group("g")
        .process(event -> Mono.fromRunnable(() -> seen.add(event)))
        .run()
        .block(PATIENCE);
    assertThat(ids(seen)).containsExactly(3L);
  }
}
