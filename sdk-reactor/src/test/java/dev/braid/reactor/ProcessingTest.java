package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.id;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.braid.core.ChangeEvent;
import dev.braid.core.group.WorkerStatus;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class ProcessingTest extends GroupFixture {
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
  void aPausedWorkerKeepsItsLeasesAndStartsNothing() {
    Worker worker = group.lease(Duration.ofMillis(500)).process(this::finish).start();
    worker.pause();
    db.write(1);

    waitUntil(
        () ->
            !worker.status().lag().isZero()
                && group.info().block().partitions().get(0).owner() != null);
    await().atMost(PATIENCE).during(Duration.ofMillis(100)).until(done::isEmpty);
    assertThat(worker.status().state()).isEqualTo(WorkerStatus.State.PAUSED);

    worker.resume();
    waitUntil(() -> done.size() == 1);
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
