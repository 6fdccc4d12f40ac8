package dev.braid.benchmarks.path;

import com.google.common.collect.ImmutableMap;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Tally;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** Reads a million changes that are already there, binding each row to a record. */
public final class CatchUp {
  private static final int EVENTS = Report.scaled(1_000_000);

  private CatchUp() {}

  public static void run(String url) throws Exception {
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
              "`transactions()`", rate(orders, tally -> transactions(stream, tally)),
              "`events()` through SQL",
                  rate(
                      orders,
                      tally -> events(throughSql.stream(orders.stream).untilNow(), tally))));
    }
  }

  public static void overPartitions(String url) throws Exception {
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

  public static Mono<Void> events(ChangeStream stream, Tally tally) {
    return stream.events().doOnNext(tally::add).then();
  }

  /** Reads a whole stream into a tally. */
  public interface Reading {
    double seconds(Tally tally) throws Exception;
  }

  public static Callable<Double> rate(Orders orders, Function<Tally, Mono<Void>> reading) {
    return checked(orders, tally -> Report.seconds(() -> reading.apply(tally).block()));
  }

  /** Gives events a second. The first round, which only warms up, has a thorough tally. */
  public static Callable<Double> checked(Orders orders, Reading reading) {
    AtomicBoolean first = new AtomicBoolean(true);
    return () -> {
      Tally tally = new Tally(first.getAndSet(false));
      double seconds = reading.seconds(tally);
      tally.requireSame(orders.written);
      return tally.rows() / seconds;
    };
  }

  public static Mono<Void> transactions(ChangeStream stream, Tally tally) {
    return stream.transactions().doOnNext(all -> all.changes().forEach(tally::add)).then();
  }

  public static Mono<Void> process(ChangeStream stream, Tally tally) {
    return group(stream).process(event -> Mono.fromRunnable(() -> tally.add(event))).run();
  }

  private static ConsumerGroup group(ChangeStream stream) {
    return stream.group(UUID.randomUUID().toString());
  }
}
