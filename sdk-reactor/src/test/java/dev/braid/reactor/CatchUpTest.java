package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.braid.core.checkpoint.CheckpointStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class CatchUpTest {
  private static final Duration BRIEFLY = Duration.ofMillis(300);

  private final TestDatabase db = new TestDatabase();
  private final Braid braid = Braid.connect(db.url);
  private final ChangeStream orders = braid.stream("orders_cdc");

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  @Test
  void everyKindOfConsumerHasHadAllThatWasCommittedBefore() {
    db.run("CREATE TABLE quiet (id BIGINT PRIMARY KEY)", "CREATE CDC quiet_cdc ON quiet");
    List<AtomicInteger> counts = Stream.generate(AtomicInteger::new).limit(6).toList();
    try (Braid polled = Braid.connect(db.dataSource())) {
      orders.events().subscribe(event -> counts.get(0).incrementAndGet());
      braid.stream("orders_cdc", "quiet_cdc")
          .transactions()
          .subscribe(whole -> counts.get(1).addAndGet(Iterables.size(whole.changes())));
      polled.stream("orders_cdc").events().subscribe(event -> counts.get(2).incrementAndGet());
      orders
          .group("whole")
          .processTransactions(
              whole -> slowly(() -> counts.get(3).addAndGet(Iterables.size(whole.changes()))))
          .start();
      orders
          .group("local")
          .local()
          .process(event -> slowly(counts.get(4)::incrementAndGet))
          .start();
      Processor shared =
          orders
              .group("shared")
              .checkpoints(CheckpointStore.inMemory())
              .process(event -> slowly(counts.get(5)::incrementAndGet));
      shared.start();
      shared.start();

      for (int round = 1; round <= 6; round++) {
        db.write(10, 30, 50);
        db.run("ALTER TABLE orders SPLIT AT (" + round * 10 + ")");
        db.write(20, 40);
        braid.caughtUp(PATIENCE).block();
        polled.caughtUp(PATIENCE).block();
        assertThat(counts).extracting(AtomicInteger::get).containsOnly(round * 5);
      }
    }
  }

  private static Mono<?> slowly(Runnable work) {
    return Mono.delay(Duration.ofMillis(3)).doOnNext(tick -> work.run());
  }

  @Test
  void aTimeoutNamesTheChangeThatAHandlerIsStuckOn() {
    RuntimeException cause = new IllegalStateException("no");
    Worker worker = orders.group("stuck").process(event -> Mono.error(cause)).start();
    db.write(1);
    TestDatabase.waitUntil(() -> !worker.status().stuck().isEmpty());

    assertThatThrownBy(() -> worker.caughtUp(BRIEFLY).block())
        .hasMessageContainingAll("group stuck", "stuck on")
        .hasCause(cause);
  }

  @Test
  void aWorkerThatHasFailedHasNotCaughtUp() {
    Worker worker =
        orders
            .group("failing")
            .retry(0)
            .process(event -> Mono.error(new IllegalStateException()))
            .start();
    db.write(1);

    assertThatThrownBy(() -> worker.caughtUp(PATIENCE).block())
        .hasMessageContaining("has stopped before it");
  }

  @Test
  void aSubscriberThatAsksForNoMoreIsBehind() {
    db.write(1, 2);
    StepVerifier.create(orders.events(), 1)
        .expectNextCount(1)
        .then(
            () ->
                assertThatThrownBy(() -> braid.caughtUp(BRIEFLY).block())
                    .hasMessageContaining("asking for no more"))
        .thenRequest(1)
        .expectNextCount(1)
        .then(() -> braid.caughtUp(PATIENCE).block())
        .thenCancel()
        .verify(PATIENCE);
  }

  @Test
  void localGroupsOfOneNameEachSeeEverythingAndLeaveNothingBehind() {
    AtomicInteger seen = new AtomicInteger();
    db.write(1, 2, 3);
    for (int i = 0; i < 2; i++) {
      orders
          .untilNow()
          .group("cache")
          .local()
          .process(event -> Mono.fromRunnable(seen::incrementAndGet))
          .run()
          .block(PATIENCE);
    }

    assertThat(seen).hasValue(6);
    assertThat(db.query("SELECT holder FROM SYSTEM.CDC_HOLD", row -> row.getString(1))).isEmpty();
    assertThat(orders.groups().collectList().block(PATIENCE)).isEmpty();
  }
}
