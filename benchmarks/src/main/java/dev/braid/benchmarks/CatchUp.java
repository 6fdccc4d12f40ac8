package dev.braid.benchmarks;

import com.google.common.collect.ImmutableMap;
import dev.braid.benchmarks.Orders.Tally;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** Reads a million changes that are already there, binding each row to a record. */
final class CatchUp {
  private static final int EVENTS = 1_000_000;

  private CatchUp() {}

  static void run(String url) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, 1);
        Braid inProcess = Braid.connect(url);
        Braid throughSql = Braid.connect(new BraidDataSource(url))) {
      orders.write(EVENTS);
      ChangeStream stream = inProcess.stream(orders.stream).untilNow();
      Report.compare(
          "events/s",
          ImmutableMap.of(
              "`events()`", rate(orders, tally -> events(stream, tally)),
              "`process()` with checkpoints", rate(orders, tally -> process(stream, tally)),
              "`processBatches()` with checkpoints",
                  rate(
                      orders,
                      tally ->
                          group(stream)
                              .processBatches(
                                  batch -> Mono.fromRunnable(() -> batch.forEach(tally::add)))
                              .run()),
              "`transactions()`",
                  rate(
                      orders,
                      tally ->
                          stream
                              .transactions()
                              .doOnNext(transaction -> transaction.changes().forEach(tally::add))
                              .then()),
              "`events()` through SQL",
                  rate(
                      orders,
                      tally -> events(throughSql.stream(orders.stream).untilNow(), tally))));
    }
  }

  static void overPartitions(String url) throws Exception {
    for (int partitions : List.of(100, 10_000)) {
      try (Orders orders = new Orders(url, "orders" + partitions, true, partitions);
          Braid braid = Braid.connect(url)) {
        orders.write(EVENTS);
        ChangeStream stream = braid.stream(orders.stream).untilNow();
        Report.compare(
            "events/s",
            ImmutableMap.of(
                "`events()`, " + partitions + " partitions",
                    rate(orders, tally -> events(stream, tally)),
                "`process()`, " + partitions + " partitions",
                    rate(orders, tally -> process(stream, tally))));
      }
    }
  }

  static Mono<Void> events(ChangeStream stream, Tally tally) {
    return stream.events().doOnNext(tally::add).then();
  }

  static Callable<Double> rate(Orders orders, Function<Tally, Mono<Void>> reading) {
    return () -> {
      Tally tally = new Tally();
      double seconds = Report.seconds(() -> reading.apply(tally).block());
      tally.requireSame(orders.written);
      return tally.rows() / seconds;
    };
  }

  static Mono<Void> process(ChangeStream stream, Tally tally) {
    return group(stream).process(event -> Mono.fromRunnable(() -> tally.add(event))).run();
  }

  private static ConsumerGroup group(ChangeStream stream) {
    return stream.group(UUID.randomUUID().toString());
  }
}
