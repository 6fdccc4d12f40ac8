package dev.braid.reactor;

import static com.google.common.base.Preconditions.checkState;
import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.id;
import static dev.braid.reactor.TestDatabase.upsert;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeEvent;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.group.WorkerStatus;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class ProcessingTest {
  private final TestDatabase db = new TestDatabase();
  private final Braid braid = Braid.connect(db.url);
  private final ChangeStream orders = braid.stream("orders_cdc");
  private final ConsumerGroup group =
      orders.group("g").backoff(Duration.ofMillis(1), Duration.ofMillis(20));
  private final List<Long> done = Collections.synchronizedList(new ArrayList<>());

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  private Mono<Void> finish(ChangeEvent event) {
    return Mono.fromRunnable(() -> done.add(id(event)));
  }

  /** The ids that the group gets when it is next started. */
  private List<Long> remaining() {
    List<Long> ids = new ArrayList<>();
    orders
        .untilNow()
        .group("g")
        .process(event -> Mono.fromRunnable(() -> ids.add(id(event))))
        .run()
        .block(PATIENCE);
    return ids;
  }

  @Test
  void rowsRunTogetherButEachInOrderAlsoAcrossSplits() {
    Set<Long> running = ConcurrentHashMap.newKeySet();
    AtomicInteger most = new AtomicInteger();
    AtomicInteger overlaps = new AtomicInteger();
    List<ChangeEvent> seen = new CopyOnWriteArrayList<>();
    new Churn(db, 3).run(40, 8);

    orders
        .untilNow()
        .group("g")
        .concurrency(8)
        .process(
            event -> {
              overlaps.addAndGet(running.add(id(event)) ? 0 : 1);
              most.accumulateAndGet(running.size(), Math::max);
              return Mono.delay(Duration.ofMillis(event.lsn() % 4))
                  .doOnNext(
                      tick -> {
                        seen.add(event);
                        running.remove(id(event));
                      });
            })
        .run()
        .block(PATIENCE);

    Churn.check(db, seen);
    assertThat(overlaps).hasValue(0);
    assertThat(most).hasValueBetween(2, 8);
  }

  @Test
  void handlersThatBlockReachTheConcurrencyToo() {
    db.writeRange(0, 16, 1);
    CountDownLatch together = new CountDownLatch(16);

    orders
        .untilNow()
        .group("g")
        .concurrency(16)
        .retry(0)
        .process(
            event ->
                Mono.fromCallable(
                    () -> {
                      together.countDown();
                      assertThat(together.await(60, TimeUnit.SECONDS)).isTrue();
                      return done.add(id(event));
                    }))
        .run()
        .block(PATIENCE);

    assertThat(done).hasSize(16);
  }

  @Test
  void theCheckpointStaysBeforeThreeWhenOneTwoFourAndFiveAreFinished() {
    db.write(1, 2, 3, 4, 5);
    AtomicBoolean cancelled = new AtomicBoolean();
    Worker worker =
        group
            .concurrency(4)
            .process(
                event ->
                    id(event) == 3
                        ? Mono.never().doOnCancel(() -> cancelled.set(true))
                        : finish(event))
            .start();
    waitUntil(() -> done.size() == 4);

    worker.stop(Duration.ofMillis(20)).block(PATIENCE);

    assertThat(cancelled).isTrue();
    assertThat(remaining()).containsExactly(3L, 4L, 5L);
  }

  @Test
  void aHandlerThatBlocksForeverIsInterruptedAtShutdownAndItsChangeComesAgain() {
    db.write(1, 2);
    CountDownLatch entered = new CountDownLatch(1);
    AtomicBoolean interrupted = new AtomicBoolean();
    Worker worker =
        group
            .process(
                event -> {
                  try {
                    entered.countDown();
                    new CountDownLatch(1).await();
                  } catch (InterruptedException e) {
                    interrupted.set(true);
                  }
                  return Mono.empty();
                })
            .start();
    waitUntil(() -> entered.getCount() == 0);

    worker.stop(Duration.ofMillis(20)).block(PATIENCE);

    waitUntil(interrupted::get);
    assertThat(remaining()).containsExactly(1L, 2L);
  }

  @Test
  void aGracefulStopFinishesUpToTheHighestStartedAndRepeatsNothing() {
    db.write(1, 1, 2, 1, 1);
    Sinks.Empty<Void> gate = Sinks.empty();
    Worker worker =
        group
            .concurrency(4)
            .process(event -> id(event) == 1 ? gate.asMono().then(finish(event)) : finish(event))
            .start();
    waitUntil(() -> done.contains(2L));

    Mono<Void> stopped = worker.stop(PATIENCE);
    gate.tryEmitEmpty();
    stopped.block(PATIENCE);

    assertThat(done).containsExactly(2L, 1L, 1L);
    assertThat(remaining()).containsExactly(1L, 1L);
  }

  @Test
  void aSlowRowHoldsNoOtherRowHoweverFarTheyRunAhead() {
    db.writeRange(0, 30_000, 500);
    Worker worker =
        group
            .concurrency(2)
            .process(event -> id(event) == 0 ? Mono.never() : finish(event))
            .start();

    waitUntil(() -> done.size() == 29_999);

    worker.stop(Duration.ZERO).block(PATIENCE);
    assertThat(remaining()).hasSize(30_000);
  }

  @Test
  void oneStalledPartitionOfEightHoldsNoOtherEvenWithMoreBacklogThanMemory() {
    IntStream.range(1, 8)
        .forEach(part -> db.run("ALTER TABLE orders SPLIT AT (" + part * 100_000 + ")"));
    for (int round = 0; round < 6; round++) {
      db.writeRange(round * 1_000L, round * 1_000L + 1_000, 10_000);
      for (int part = 1; part < 8; part++) {
        db.write(part * 100_000L + round);
      }
    }
    Worker worker =
        group
            .concurrency(8)
            .process(event -> id(event) < 100_000 ? Mono.never() : finish(event))
            .start();

    waitUntil(() -> done.size() == 7 * 6);

    worker.stop(Duration.ZERO).block(PATIENCE);
    assertThat(remaining()).hasSize(6_000).allMatch(id -> id < 100_000);
  }

  @Test
  void aPoisonEventHoldsItsPartitionVisiblyUntilItSucceeds() {
    db.run("ALTER TABLE orders SPLIT AT (10)");
    db.write(1, 2, 3, 11);
    AtomicBoolean broken = new AtomicBoolean(true);
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    Worker worker =
        group
            .meters(meters)
            .process(
                event ->
                    id(event) == 2 && broken.get()
                        ? Mono.error(new IOException("downstream"))
                        : finish(event))
            .start();

    waitUntil(
        () ->
            done.size() == 2
                && worker.status().stuck().stream()
                    .anyMatch(lease -> lease.stuck().failures() >= 3));
    assertThat(done).containsExactlyInAnyOrder(1L, 11L);
    assertThat(worker.status().stuck())
        .singleElement()
        .satisfies(
            lease -> {
              assertThat(lease.partition())
                  .isEqualTo(orders.topology().blockFirst().open().get(0).id());
              assertThat(lease.stuck().cause()).hasMessage("downstream");
            });
    assertThat(meters.get("braid.stuck").gauge().value()).isEqualTo(1);
    assertThat(meters.get("braid.leases").gauge().value()).isEqualTo(2);
    assertThat(meters.get("braid.lag").timeGauge().value()).isPositive();

    broken.set(false);
    waitUntil(() -> done.size() == 4);
    worker.stop(PATIENCE).block(PATIENCE);
    assertThat(done.subList(2, 4)).containsExactly(2L, 3L);
    assertThat(meters.get("braid.events").counter().count()).isEqualTo(4);
    assertThat(meters.get("braid.retries").counter().count()).isGreaterThanOrEqualTo(3);
  }

  @Test
  void aHandlerThatHangsThrowsOrReturnsNullIsTriedAgain() {
    db.write(1);
    AtomicInteger tries = new AtomicInteger();

    orders
        .untilNow()
        .group("g")
        .timeout(Duration.ofMillis(300))
        .backoff(Duration.ofMillis(1), Duration.ofMillis(1))
        .process(
            event ->
                switch (tries.incrementAndGet()) {
                  case 1 -> Mono.never();
                  case 2 -> throw new AssertionError();
                  case 3 -> null;
                  default -> finish(event);
                })
        .run()
        .block(PATIENCE);

    assertThat(done).containsExactly(1L);
    assertThat(tries).hasValue(4);
  }

  @Test
  void aTimedOutCallThatIgnoresItsInterruptIsNeverOvertakenAndHoldsNoOtherPartition() {
    db.run("ALTER TABLE orders SPLIT AT (10)");
    db.write(1, 1);
    CountDownLatch gate = new CountDownLatch(1);
    AtomicInteger calls = new AtomicInteger();
    Worker worker =
        group
            .timeout(Duration.ofMillis(200))
            .process(
                event -> {
                  if (id(event) == 1 && calls.incrementAndGet() == 1) {
                    Uninterruptibles.awaitUninterruptibly(gate);
                  }
                  return finish(event);
                })
            .start();
    waitUntil(() -> !worker.status().stuck().isEmpty());

    db.write(11);
    waitUntil(() -> done.contains(11L));
    await().during(Duration.ofMillis(100)).until(() -> calls.get() == 1);

    gate.countDown();
    waitUntil(() -> calls.get() == 3);
  }

  @Test
  void onlyThePoisonOfABatchBecomesADeadLetter() {
    db.writeRange(0, 6, 1);
    List<Long> letters = new CopyOnWriteArrayList<>();

    orders
        .untilNow()
        .group("g")
        .retry(0)
        .deadLetter((event, cause) -> Mono.fromRunnable(() -> letters.add(id(event))))
        .processBatches(
            batch ->
                batch.stream().anyMatch(event -> id(event) == 3)
                    ? Mono.error(new IOException())
                    : Flux.fromIterable(batch).concatMap(this::finish))
        .run()
        .block(PATIENCE);

    assertThat(letters).containsExactly(3L);
    assertThat(done).containsExactly(0L, 1L, 2L, 4L, 5L);
  }

  @Test
  void aWorkerWhoseStoreLosesItsTableFailsAndANewOneStartsAfresh() {
    db.write(1);
    Worker worker = group.process(this::finish).start();
    waitUntil(() -> done.size() == 1);

    db.run("DROP TABLE BRAID_GROUPS");

    assertThatThrownBy(() -> worker.terminated().block(PATIENCE)).hasMessageContaining("dropped");
    assertThat(remaining()).containsExactly(1L);
  }

  @Test
  void boundedRetriesStopTheWorkerBeforeTheEvent() {
    db.write(1, 2, 3);

    assertThatThrownBy(
            () ->
                group
                    .retry(2)
                    .process(
                        event -> id(event) == 2 ? Mono.error(new IOException("no")) : finish(event))
                    .run()
                    .block(PATIENCE))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("failed 3 times")
        .hasRootCauseMessage("no");
    assertThat(remaining()).containsExactly(2L, 3L);
  }

  @Test
  void theCheckpointPassesADeadLetterOnlyWhenItIsSafe() {
    db.write(1, 2, 3);
    AtomicInteger deadLetterTries = new AtomicInteger();
    AtomicBoolean deadLetterWorks = new AtomicBoolean();
    List<String> letters = new CopyOnWriteArrayList<>();
    Processor processor =
        group
            .retry(1)
            .deadLetter(
                (event, cause) ->
                    Mono.fromRunnable(
                        () -> {
                          deadLetterTries.incrementAndGet();
                          checkState(deadLetterWorks.get());
                          letters.add(id(event) + " " + cause.getMessage());
                        }))
            .process(event -> id(event) == 2 ? Mono.error(new IOException("no")) : finish(event));

    Worker first = processor.start();
    waitUntil(() -> deadLetterTries.get() >= 3);
    first.stop(PATIENCE).block(PATIENCE);
    assertThat(done).containsExactly(1L);

    deadLetterWorks.set(true);
    Worker second = processor.start();
    waitUntil(() -> done.size() == 2);
    second.stop(PATIENCE).block(PATIENCE);
    assertThat(letters).containsExactly("2 no");
    assertThat(second.status().deadLetters()).isEqualTo(1);
    assertThat(remaining()).isEmpty();
  }

  @Test
  void batchesAreBoundedOrderedAndRetriedWhole() {
    db.writeRange(0, 25, 1);
    AtomicBoolean failed = new AtomicBoolean();
    List<Integer> sizes = new ArrayList<>();

    orders
        .untilNow()
        .group("g")
        .concurrency(4)
        .maxBatchSize(10)
        .processBatches(
            batch ->
                id(batch.get(0)) == 10 && !failed.getAndSet(true)
                    ? Mono.error(new IOException())
                    : Flux.fromIterable(batch)
                        .concatMap(this::finish)
                        .doOnComplete(() -> sizes.add(batch.size())))
        .run()
        .block(PATIENCE);

    assertThat(sizes).containsExactly(10, 10, 5);
    assertThat(done).isSorted().hasSize(25);
  }

  @Test
  void aPausedWorkerKeepsItsLeasesAndStartsNothing() {
    Worker worker = group.lease(Duration.ofMillis(500)).process(this::finish).start();
    worker.pause();
    db.write(1);

    waitUntil(
        () ->
            !worker.status().lag().isZero()
                && group.info().block().partitions().get(0).owner() != null);
    await().during(Duration.ofMillis(100)).until(done::isEmpty);
    assertThat(worker.status().state()).isEqualTo(WorkerStatus.State.PAUSED);

    worker.resume();
    waitUntil(() -> done.size() == 1);
  }

  @Test
  void twoStreamsOfOneGroupAndTwoGroupsOfOneNameKeepTheirOwnCheckpoints() {
    db.run(
        "CREATE TABLE other (id BIGINT PRIMARY KEY, v BIGINT)",
        "CREATE CDC other_cdc ON other",
        "UPSERT INTO other VALUES (9, 9)",
        upsert(1, 1));

    braid.stream("other_cdc", "orders_cdc")
        .untilNow()
        .group("g")
        .process(this::finish)
        .run()
        .block(PATIENCE);

    assertThat(done).containsExactlyInAnyOrder(1L, 9L);
    assertThat(remaining()).containsExactly(1L);
  }

  @Test
  void aGroupsStartIsFixedWhenItFirstStarts() {
    db.write(1);
    orders
        .from(Start.now())
        .group("g")
        .process(this::finish)
        .start()
        .stop(PATIENCE)
        .block(PATIENCE);
    db.write(2);

    orders.from(Start.now()).untilNow().group("g").process(this::finish).run().block(PATIENCE);

    assertThat(done).containsExactly(2L);
  }

  @Test
  void aStoppedGroupIsBehindOnlyWhereChangesAreUnread() {
    db.write(1);
    orders.untilNow().group("g").process(this::finish).run().block(PATIENCE);
    db.run("ALTER TABLE orders SPLIT AT (10)", "ALTER TABLE orders MERGE (1), (20)");
    db.moveClock(Duration.ofMinutes(10));
    assertThat(group.info().block(PATIENCE).lag()).isZero();

    db.write(2);
    db.moveClock(Duration.ofMinutes(1));
    assertThat(group.info().block(PATIENCE).partitions())
        .singleElement()
        .satisfies(
            front -> {
              assertThat(front.partition())
                  .isEqualTo(orders.untilNow().events().blockLast(PATIENCE).partitionId());
              assertThat(front.lag()).isBetween(Duration.ofMinutes(1), Duration.ofMinutes(9));
            });
  }

  @Test
  void aRunningGroupCanBeListedMovedAndDropped() {
    db.write(1, 1, 2);
    group.seek(Start.earliest()).block(PATIENCE);
    db.moveClock(Duration.ofMinutes(1));
    assertThat(group.info().block(PATIENCE).lag()).isGreaterThanOrEqualTo(Duration.ofMinutes(1));
    Worker worker = group.process(this::finish).start();
    waitUntil(() -> group.info().block().lag().isZero());
    assertThat(group.info().block(PATIENCE).members()).containsExactly(worker.status().id());

    group.seek(Start.snapshot()).block(PATIENCE);
    waitUntil(() -> done.size() == 5);
    db.write(3);
    waitUntil(() -> done.size() == 6);
    assertThat(done).containsExactly(1L, 1L, 2L, 1L, 2L, 3L);

    assertThat(group.drop().block(PATIENCE)).isTrue();
    assertThatThrownBy(() -> worker.terminated().block(PATIENCE)).hasMessageContaining("dropped");
    assertThat(orders.groups().collectList().block(PATIENCE)).isEmpty();
  }

  @Test
  void aGroupBehindAGapOrOnAReplacedStreamFailsUntilItIsMoved() {
    db.run("ALTER TABLE orders SET \"phoenix.max.lookback.age.seconds\" = 3600");
    group.seek(Start.earliest()).block(PATIENCE);
    db.write(1);
    db.moveClock(Duration.ofHours(2));
    db.run(upsert(2, 1), "ALTER TABLE orders COMPACT");

    assertThatThrownBy(this::remaining).isInstanceOf(ChangesExpiredException.class);
    assertThat(group.info().block(PATIENCE).partitions().get(0).problem()).contains("expired");
    group.seek(Start.earliest()).block(PATIENCE);
    assertThat(remaining()).containsExactly(2L);

    db.run("DROP CDC orders_cdc ON orders", "CREATE CDC orders_cdc ON orders", upsert(3, 1));
    assertThatThrownBy(this::remaining).isInstanceOf(StreamReplacedException.class);
    group.seek(Start.earliest()).block(PATIENCE);
    assertThat(remaining()).containsExactly(3L);
  }

  @Test
  void settingsThatCannotWorkAreRefusedAtTheStart() {
    remaining();

    assertThatThrownBy(() -> braid.stream("nope").group("g").process(this::finish).start())
        .isInstanceOf(UnknownStreamException.class);
    assertThatThrownBy(() -> group.processTransactions(transaction -> Mono.empty()).start())
        .hasMessageContaining("processes events");
    assertThatThrownBy(() -> group.deadLetter((event, cause) -> Mono.empty()).process(this::finish))
        .hasMessageContaining("Add retry(n)");
    assertThatThrownBy(() -> group.resumeFrom(Mono.empty()).process(this::finish))
        .hasMessageContaining("processTransactions");
    assertThatThrownBy(() -> orders.group(" ")).hasMessageContaining("name");
  }

  @Test
  void cancellingRunStopsTheWorkerGracefully() {
    db.write(1);
    Disposable run = group.process(this::finish).run().subscribe();
    waitUntil(() -> done.size() == 1);

    run.dispose();

    waitUntil(() -> group.info().block().members().isEmpty());
    assertThat(remaining()).isEmpty();
  }
}
