package dev.braid.reactor;

import static com.google.common.base.Preconditions.checkState;
import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.id;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.core.BraidException;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class FailingHandlerTest extends GroupFixture {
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
    await().atMost(PATIENCE).during(Duration.ofMillis(100)).until(() -> calls.get() == 1);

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
}
