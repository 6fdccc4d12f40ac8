package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Start;
import dev.braid.core.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Does everything from threads that must not block, and has BlockHound watch them. */
class EventLoopTest {
  private static final List<Throwable> BLOCKED = new CopyOnWriteArrayList<>();
  private static final Scheduler LOOP = Schedulers.parallel();

  @BeforeAll
  static void install() {
    BlockHound.install(
        builder ->
            builder.blockingMethodCallback(
                method -> BLOCKED.add(new AssertionError(method.toString()))));
  }

  @BeforeEach
  void forget() {
    BLOCKED.clear();
  }

  @Test
  void blockHoundSeesABlockingCall() {
    Mono.fromCallable(
            () -> {
              Thread.sleep(1);
              return true;
            })
        .subscribeOn(LOOP)
        .block(PATIENCE);

    assertThat(BLOCKED).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nothingBlocksAnEventLoop(boolean inProcess) {
    try (TestDatabase db = new TestDatabase();
        Braid braid = inProcess ? Braid.connect(db.url) : Braid.connect(db.dataSource())) {
      new Churn(db, 4).run(10, 3);
      ChangeStream orders = braid.stream("orders_cdc").untilNow();
      ConsumerGroup group = orders.group("g").concurrency(4);
      List<Supplier<Publisher<?>>> uses =
          List.of(
              () -> orders.events().publishOn(LOOP, 1).map(event -> event.key().toMap()),
              () ->
                  orders
                      .from(Start.snapshot())
                      .batches()
                      .publishOn(LOOP, 1)
                      .map(batch -> batch.position().toString()),
              () -> orders.transactions().publishOn(LOOP, 1).flatMapIterable(Transaction::changes),
              () -> braid.stream("orders_cdc").ordered().publishOn(LOOP, 1).take(3),
              orders::topology,
              () -> group.process(event -> Mono.delay(Duration.ofNanos(1))).run(),
              orders::groups,
              () -> group.seek(Start.earliest()),
              () -> {
                Worker worker =
                    braid.stream("orders_cdc").group("g").process(event -> Mono.empty()).start();
                return Flux.interval(Duration.ofMillis(5))
                    .filter(tick -> worker.status().events() > 0)
                    .next()
                    .flatMap(tick -> worker.stop(PATIENCE));
              },
              group::drop);

      uses.forEach(use -> Flux.defer(use::get).subscribeOn(LOOP).blockLast(PATIENCE));
    }

    assertThat(BLOCKED).isEmpty();
  }

  @Test
  void nowOnAnEventLoopMissesNothingWrittenAfterSubscribing() {
    try (TestDatabase db = new TestDatabase();
        Braid braid = Braid.connect(db.url)) {
      for (long id = 0; id < 20; id++) {
        long wanted = id;
        Flux<ChangeEvent> live =
            braid.stream("orders_cdc")
                .from(Start.now())
                .events()
                .filter(event -> TestDatabase.id(event) == wanted);
        CompletableFuture<ChangeEvent> first =
            Mono.fromSupplier(() -> live.next().timeout(PATIENCE).toFuture())
                .subscribeOn(LOOP)
                .block(PATIENCE);
        db.write(id);

        assertThat(first.join().after().getLong("id")).isEqualTo(id);
      }
    }
  }
}
