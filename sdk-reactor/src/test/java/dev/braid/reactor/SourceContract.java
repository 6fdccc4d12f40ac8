package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.upsert;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.Position;
import dev.braid.core.Scope;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.group.GroupInfo;
import dev.braid.reactor.TestDatabase.Order;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

/** What every source must do. Writes go straight to the engine, and reads through the source. */
public abstract class SourceContract {
  protected TestDatabase db;
  protected Braid braid;
  protected ChangeStream orders;

  protected abstract Braid connect(TestDatabase database);

  @BeforeEach
  protected void open() {
    db = new TestDatabase();
    braid = connect(db);
    orders = braid.stream("orders_cdc");
  }

  @AfterEach
  protected void close() {
    braid.close();
    db.close();
  }

  protected static List<ChangeEvent> history(ChangeStream stream) {
    return stream.untilNow().events().collectList().block(PATIENCE);
  }

  protected static List<Long> ids(List<ChangeEvent> events) {
    return events.stream().map(TestDatabase::id).toList();
  }

  /**
   * Lets the next commit have a millisecond of its own, as Phoenix's timestamps have no counter.
   */
  protected static Instant nextMillisecond() {
    Instant next = Instant.now().truncatedTo(ChronoUnit.MILLIS).plusMillis(3);
    waitUntil(() -> Instant.now().isAfter(next));
    return next;
  }

  @Test
  public void anEventHasItsOperationKeyAndImages() {
    for (String sql :
        List.of(
            "UPSERT INTO orders VALUES (7, 'a', 1)",
            "UPSERT INTO orders (id, qty) VALUES (7, 2)",
            "DELETE FROM orders")) {
      db.run(sql);
      nextMillisecond();
    }

    List<ChangeEvent> events = history(orders);

    assertThat(events)
        .extracting(ChangeEvent::operation)
        .containsExactly(Operation.INSERT, Operation.UPDATE, Operation.DELETE);
    assertThat(events)
        .extracting(event -> event.before(Order.class))
        .containsExactly(null, new Order(7, "a", 1L), new Order(7, "a", 2L));
    assertThat(events)
        .extracting(event -> event.after(Order.class))
        .containsExactly(new Order(7, "a", 1L), new Order(7, "a", 2L), null);
    assertThat(events.get(1).changed().toMap()).containsExactly(entry("QTY", 2L));
    assertThat(events).extracting(ChangeEvent::version).isSorted().doesNotHaveDuplicates();
    assertThat(events)
        .allSatisfy(
            event -> {
              assertThat(event.table()).isEqualTo("ORDERS");
              assertThat(event.key().toMap()).containsExactly(entry("ID", 7L));
              assertThat(event.origin()).isEqualTo(Origin.WRITE);
              assertThat(event.isLate()).isFalse();
            });
    assertThat(history(orders))
        .extracting(ChangeEvent::id)
        .doesNotHaveDuplicates()
        .isEqualTo(Lists.transform(events, ChangeEvent::id));
  }

  @Test
  public void includeLeavesOutImagesButNeverTheKeyOrOperation() {
    db.write(1);
    nextMillisecond();
    db.write(1);
    nextMillisecond();
    db.run("DELETE FROM orders");

    List<ChangeEvent> events = history(orders.include(Scope.POST));

    assertThat(events)
        .extracting(ChangeEvent::operation)
        .containsExactly(Operation.INSERT, Operation.UPDATE, Operation.DELETE);
    assertThat(ids(events)).containsExactly(1L, 1L, 1L);
    assertThat(events).extracting(ChangeEvent::before).containsOnlyNulls();
    assertThat(events).extracting(ChangeEvent::changed).containsOnlyNulls();
    assertThat(events.get(1).after().getString("note")).isEqualTo("note");
    assertThat(ids(history(orders.include()))).containsExactly(1L, 1L, 1L);
  }

  @Test
  public void anEmptyStreamCompletesWithNothingButAPosition() {
    assertThat(history(orders)).isEmpty();
    assertThat(orders.untilNow().batches().blockLast(PATIENCE).events()).isEmpty();
  }

  @Test
  public void nowGivesWhatIsWrittenAfterSubscribingThroughSplitsAndMerges() {
    db.write(1);
    nextMillisecond();
    CompletableFuture<List<ChangeEvent>> live =
        orders.from(Start.now()).events().take(3).collectList().timeout(PATIENCE).toFuture();
    nextMillisecond();

    db.run(
        upsert(2, 1),
        "ALTER TABLE orders SPLIT AT (3)",
        upsert(3, 1),
        "ALTER TABLE orders MERGE (2), (3)",
        upsert(4, 1));

    assertThat(ids(live.join())).containsExactly(2L, 3L, 4L);
  }

  @Test
  public void atAndUntilBoundTheStreamInTime() {
    db.write(1);
    Instant from = nextMillisecond();
    db.write(2);
    Instant to = nextMillisecond();
    nextMillisecond();
    db.write(3);

    assertThat(ids(orders.from(Start.at(from)).until(to).events().collectList().block(PATIENCE)))
        .containsExactly(2L);
  }

  @Test
  public void nothingIsEmittedBeyondDemand() {
    db.write(1, 2, 3);

    StepVerifier.create(orders.untilNow().events().map(TestDatabase::id), 1)
        .expectNext(1L)
        .expectNoEvent(Duration.ofMillis(50))
        .thenRequest(2)
        .expectNext(2L, 3L)
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  public void aPositionResumesInsideALargeCommit() {
    db.writeRange(0, 6_000, 1_000);

    ChangeBatch first = orders.batches().filter(batch -> batch.size() > 0).blockFirst(PATIENCE);
    List<ChangeEvent> rest =
        history(orders.from(Start.after(Position.parse(first.position().toString()))));

    assertThat(rest).isNotEmpty();
    assertThat(Iterables.concat(ids(first.events()), ids(rest)))
        .containsExactlyElementsOf(LongStream.range(0, 6_000).boxed().toList());
  }

  @Property(tries = 4, seed = "20270102", shrinking = ShrinkingMode.OFF)
  public void underWritersSplitsAndMergesEachChangeComesOnceInOrderFromAnyPosition(
      @ForAll long seed) {
    open();
    try {
      List<ChangeBatch> batches = new CopyOnWriteArrayList<>();
      Disposable reader = orders.batches().subscribe(batches::add);
      Churn churn = new Churn(db, seed);
      for (int round = 0; round < 3; round++) {
        churn.run(15, 4);
        int written = db.query("SELECT COUNT(*) FROM orders_cdc", row -> row.getInt(1)).get(0);
        waitUntil(() -> batches.stream().mapToInt(ChangeBatch::size).sum() >= written);
      }
      reader.dispose();

      Churn.check(db, batches.stream().flatMap(batch -> batch.events().stream()).toList());
      Flux.range(0, batches.size())
          .flatMap(
              resumeAfter ->
                  Flux.fromIterable(batches.subList(0, resumeAfter + 1))
                      .flatMapIterable(ChangeBatch::events)
                      .concatWith(
                          orders
                              .from(
                                  Start.after(
                                      Position.parse(
                                          batches.get(resumeAfter).position().toString())))
                              .untilNow()
                              .events())
                      .collectList(),
              16)
          .toIterable()
          .forEach(events -> Churn.check(db, events));
    } finally {
      close();
    }
  }

  @Test
  public void theTopologyIsKeptFresh() {
    StepVerifier.create(
            orders
                .topology()
                .filter(
                    topology -> topology.open().size() != 1 || topology.partitions().size() == 1))
        .assertNext(topology -> assertThat(topology.open()).hasSize(1))
        .then(() -> db.run("ALTER TABLE orders SPLIT AT (5)"))
        .assertNext(
            topology -> {
              String root = topology.partitions().iterator().next().id();
              assertThat(topology.open())
                  .hasSize(2)
                  .allSatisfy(child -> assertThat(child.parents()).containsExactly(root));
            })
        .thenCancel()
        .verify(PATIENCE);
  }

  @Test
  public void quotedAndQualifiedNamesStayNames() {
    db.run(
        "CREATE TABLE \"my schema\".\"o'dd\" (\"k ey\" VARCHAR PRIMARY KEY, \"camelCase\" VARCHAR, f.b INTEGER)",
        "CREATE CDC \"c; --\" ON \"my schema\".\"o'dd\"",
        "UPSERT INTO \"my schema\".\"o'dd\" VALUES ('k', 'v', 3)");

    ChangeEvent event = history(braid.stream("\"my schema\".\"c; --\"")).get(0);

    assertThat(event.table()).isEqualTo("my schema.o'dd");
    assertThat(event.after().toMap())
        .containsExactly(entry("k ey", "k"), entry("camelCase", "v"), entry("F.B", 3));
  }

  @Test
  public void aColumnThatIsAddedWhileReadingArrives() {
    db.write(1);

    StepVerifier.create(orders.events())
        .assertNext(event -> assertThat(event.after().has("extra")).isFalse())
        .then(
            () ->
                db.run(
                    "ALTER TABLE orders ADD extra DECIMAL(5,2)",
                    "UPSERT INTO orders (id, extra) VALUES (2, 1.5)"))
        .assertNext(event -> assertThat(event.after().getBigDecimal("extra")).isEqualTo("1.50"))
        .thenCancel()
        .verify(PATIENCE);
  }

  @Test
  public void wrongNamesAndPositionsSayWhatToDo() {
    db.run(
        "CREATE TABLE plain (id BIGINT PRIMARY KEY, v BIGINT)",
        "CREATE TABLE other (id BIGINT PRIMARY KEY, v BIGINT)",
        "CREATE CDC other_cdc ON other",
        upsert(1, 1));
    Position position = orders.batches().blockFirst(PATIENCE).position();

    assertThatThrownBy(() -> history(braid.stream("nope")))
        .isInstanceOf(UnknownStreamException.class)
        .hasMessageContainingAll("NOPE", "ORDERS_CDC");
    assertThatThrownBy(() -> history(braid.stream("plain")))
        .isInstanceOf(UnknownStreamException.class)
        .hasMessageContainingAll("no CDC", "CREATE CDC");
    assertThatThrownBy(() -> history(braid.stream("orders")))
        .hasMessageContaining("Read its stream, ORDERS_CDC");
    assertThatThrownBy(() -> braid.stream("orders; DROP"))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("not a SQL name");
    assertThatThrownBy(() -> history(braid.stream("other_cdc").from(Start.after(position))))
        .hasMessageContaining("taken from [ORDERS_CDC]");
  }

  @Test
  public void aDroppedStreamFailsItsReadersAndItsPositions() {
    db.write(1);
    Position position = orders.batches().blockFirst(PATIENCE).position();

    StepVerifier.create(orders.events())
        .expectNextCount(1)
        .then(() -> db.run("DROP CDC orders_cdc ON orders", "CREATE CDC orders_cdc ON orders"))
        .expectError(StreamReplacedException.class)
        .verify(PATIENCE);
    assertThatThrownBy(() -> history(orders.from(Start.after(position))))
        .isInstanceOf(StreamReplacedException.class);
  }

  @Test
  public void aSnapshotHasNoHoleUnderWritesASplitAndAResume() {
    db.writeRange(0, 6_000, 1_000);
    Map<Long, Long> copy = new HashMap<>();
    ChangeBatch first =
        orders
            .from(Start.snapshot())
            .batches()
            .filter(batch -> batch.size() > 0)
            .blockFirst(PATIENCE);
    first.forEach(event -> TestDatabase.apply(event, copy));
    assertThat(first.events())
        .hasSizeLessThan(6_000)
        .allMatch(event -> event.origin() == Origin.SNAPSHOT);
    nextMillisecond();

    db.run(
        upsert(0, 2),
        upsert(5_999, 2),
        "ALTER TABLE orders SPLIT AT (3000)",
        "DELETE FROM orders WHERE id IN (1, 5998)",
        upsert(7_000, 1));
    history(orders.from(Start.after(first.position())))
        .forEach(event -> TestDatabase.apply(event, copy));

    assertThat(copy).isEqualTo(db.quantities());
  }

  @Test
  public void aGroupResumesWhereItStoppedWithTheSourcesOwnStore() {
    List<ChangeEvent> seen = new CopyOnWriteArrayList<>();
    Churn churn = new Churn(db, 1);
    for (int run = 0; run < 2; run++) {
      churn.run(10, 3);
      try (Braid restarted = connect(db)) {
        restarted.stream("orders_cdc")
            .untilNow()
            .group("copy")
            .process(event -> Mono.fromRunnable(() -> seen.add(event)))
            .run()
            .block(PATIENCE);
      }
    }

    Churn.check(db, seen);
    assertThat(orders.groups().map(GroupInfo::name).collectList().block(PATIENCE))
        .containsExactly("copy");
  }

  @Test
  public void orderedMergesTablesAndPartitionsByTimestamp() {
    db.run(
        "CREATE TABLE other (id BIGINT PRIMARY KEY, v BIGINT) SPLIT ON (5)",
        "CREATE CDC other_cdc ON other",
        "ALTER TABLE orders SPLIT AT (5)");
    for (long id : new long[] {9, 1, 8, 2}) {
      db.run(upsert(id, 1), "UPSERT INTO other VALUES (" + id + ", 1)");
      nextMillisecond();
    }

    List<ChangeEvent> events =
        braid.stream("orders_cdc", "other_cdc").untilNow().ordered().collectList().block(PATIENCE);

    assertThat(ids(events)).containsExactly(9L, 9L, 1L, 1L, 8L, 8L, 2L, 2L);
  }

  @Test
  public void closingFailsWhatIsStillReading() {
    db.write(1);

    StepVerifier.create(orders.events())
        .expectNextCount(1)
        .then(braid::close)
        .expectErrorSatisfies(
            failure ->
                assertThat(failure)
                    .isInstanceOf(BraidException.class)
                    .hasMessageContaining("closed"))
        .verify(PATIENCE);
  }

  @Test
  protected void thePositionAfterAnyEventResumesWithTheNext() {
    db.writeRange(0, 3, 5);
    db.run("ALTER TABLE orders SPLIT AT (5)");
    db.writeRange(3, 8, 5);
    nextMillisecond();

    for (Start start : List.of(Start.earliest(), Start.snapshot())) {
      ChangeStream pinned = orders.from(Start.after(orders.from(start).position().block(PATIENCE)));
      List<Long> seen = new ArrayList<>();
      for (ChangeBatch batch : pinned.untilNow().batches().collectList().block(PATIENCE)) {
        for (int i = 0; i < batch.size(); i++) {
          seen.add(TestDatabase.id(batch.events().get(i)));
          Position after = Position.parse(batch.positions().apply(i).toString());
          assertThat(Iterables.concat(seen, ids(history(orders.from(Start.after(after))))))
              .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 8).boxed().toList());
        }
      }
      assertThat(seen).hasSize(8);
    }
  }
}
