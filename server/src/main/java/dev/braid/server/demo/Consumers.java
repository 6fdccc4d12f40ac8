package dev.braid.server.demo;

import dev.braid.core.ChangeEvent;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.Worker;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The shop's groups: two that keep up, one that is slow, and one that can be made to choke. */
final class Consumers implements AutoCloseable {
  private static final int CONCURRENCY = 32;
  private static final int SLOW_BATCH = 4;

  /** The slow group's lag swings by this much around that, once in this many milliseconds. */
  private static final double SWING = 5_000;

  private static final double USUAL_LAG = 16_000;
  private static final double PERIOD = 80_000;

  /** An order that the search index does not get past until it is cured. */
  private record Poison(long id, Sinks.Empty<Void> cure) {}

  private final Clock clock;
  private final long opened;
  private final List<ConsumerGroup> groups = new ArrayList<>();
  private final List<Worker> workers = new ArrayList<>();
  private volatile Poison poison = new Poison(-1, Sinks.empty());

  Consumers(Braid braid, Clock clock) {
    this.clock = clock;
    this.opened = clock.millis();
    ChangeStream orders = braid.stream("orders_cdc");
    start(orders, "billing", 1000, events -> Mono.empty());
    start(orders, "analytics", SLOW_BATCH, this::dawdle);
    start(orders, "search-index", 1000, this::index);
    start(braid.stream("warehouse"), "restocking", 1000, events -> Mono.empty());
  }

  /** A laptop that sleeps for longer than changes are kept must not end the show. */
  private void start(
      ChangeStream stream, String name, int batch, Function<List<ChangeEvent>, Mono<?>> handler) {
    ConsumerGroup group = stream.skipExpired(gap -> {}).group(name);
    groups.add(group);
    workers.add(group.concurrency(CONCURRENCY).maxBatchSize(batch).processBatches(handler).start());
  }

  private Mono<?> dawdle(List<ChangeEvent> events) {
    long written = events.get(0).timestamp().epochMilli();
    double usual = USUAL_LAG + SWING * Math.sin(2 * Math.PI * written / PERIOD);
    // It falls behind by degrees, as one jump would look like being stuck.
    long lag = Math.min(Math.round(usual), written - opened);
    long wait = written + lag - clock.millis();
    return wait > 0 ? Mono.delay(Duration.ofMillis(wait)) : Mono.empty();
  }

  private Mono<?> index(List<ChangeEvent> events) {
    Poison now = poison;
    return events.stream().anyMatch(event -> event.key().getLong("id") == now.id)
        ? now.cure.asMono()
        : Mono.empty();
  }

  void chokeOn(long order) {
    poison = new Poison(order, Sinks.empty());
  }

  void recover() {
    poison.cure.emitEmpty(Sinks.EmitFailureHandler.FAIL_FAST);
  }

  @Override
  public void close() {
    Flux.fromIterable(workers)
        .flatMap(worker -> worker.stop(Duration.ZERO).onErrorComplete())
        .blockLast();
    Flux.fromIterable(groups).concatMap(ConsumerGroup::drop).blockLast();
  }
}
