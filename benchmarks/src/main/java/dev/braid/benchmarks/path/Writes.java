package dev.braid.benchmarks.path;

import com.google.common.collect.ImmutableMap;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.reactor.Braid;

/** Durable JDBC batches from one thread, with and without capture. */
public final class Writes {
  private static final int ROWS = Report.scaled(500_000);

  private Writes() {}

  public static void run(String url) throws Exception {
    Report.compare(
        "rows/s",
        ImmutableMap.of(
            "durable writes, capture on",
            () -> rate(url, true),
            "durable writes, capture off",
            () -> rate(url, false)));
  }

  static double rate(String url, boolean captured) throws Exception {
    try (Orders orders = new Orders(url, "orders", captured, 1);
        Braid braid = Braid.connect(url)) {
      double seconds = Report.seconds(() -> orders.write(ROWS));
      if (captured) {
        CatchUp.rate(orders, tally -> CatchUp.events(braid.stream(orders.stream).untilNow(), tally))
            .call();
      }
      orders.requireStored();
      orders.drop();
      return ROWS / seconds;
    }
  }
}
