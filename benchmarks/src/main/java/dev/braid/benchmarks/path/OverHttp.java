package dev.braid.benchmarks.path;

import com.google.common.collect.ImmutableMap;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.workload.EventClients;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Served;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** Clients of {@code braid serve}, which runs in another process with a 512 MB heap. */
public final class OverHttp {
  private static final int EVENTS = Report.scaled(1_000_000);
  private static final int CLIENTS = 1_000;
  private static final int COMMITS = Report.scaled(500);
  private static final long PACE = TimeUnit.MILLISECONDS.toNanos(10);

  private OverHttp() {}

  public static void catchUp(String local) throws Exception {
    try (Served http = new Served(local);
        Orders orders = new Orders(http.jdbcUrl(), "orders", true, 1);
        Braid braid = Braid.connect(http.url)) {
      orders.write(EVENTS);
      ChangeStream stream = braid.stream(orders.stream).untilNow();
      Report.compare(
          "events/s",
          ImmutableMap.of(
              "`events()` over HTTP", CatchUp.rate(orders, tally -> CatchUp.events(stream, tally)),
              "`process()` over HTTP",
                  CatchUp.rate(orders, tally -> CatchUp.process(stream, tally)),
              "SSE",
                  () ->
                      EVENTS
                          / Report.seconds(
                              () -> {
                                try (EventClients client =
                                    new EventClients(http.url, orders.stream, 1)) {
                                  client.readUpTo(EVENTS, lsn -> {});
                                }
                              })));
    }
  }

  public static void writes(String local) throws Exception {
    try (Served http = new Served(local)) {
      Report.compare(
          "rows/s",
          ImmutableMap.of(
              "durable batches in process", () -> Writes.rate(local, true),
              "durable batches over HTTP", () -> Writes.rate(http.jdbcUrl(), true)));
    }
  }

  /** Single-row commits at 100 a second, timed from before the write to each client. */
  public static void liveClients(String local) throws Exception {
    try (Served http = new Served(local);
        Orders orders = new Orders(http.jdbcUrl(), "orders", true, 1);
        EventClients clients = new EventClients(http.url, orders.stream, CLIENTS)) {
      Report.compare("ms", Map.of("commit to 1,000 SSE clients, p99", () -> p99(orders, clients)));
    }
  }

  private static double p99(Orders orders, EventClients clients) throws Exception {
    long before = orders.written.rows();
    long start = System.nanoTime() + PACE;
    FutureTask<Boolean> writes =
        new FutureTask<>(
            () -> {
              for (int i = 0; i < COMMITS; i++) {
                Latency.parkUntil(start + i * PACE);
                orders.add(i, i);
                orders.commit();
              }
              return true;
            });
    new Thread(writes).start();
    Histogram nanos = new Histogram(3);
    // Timed from when a commit was due, so that a writer that falls behind counts against it.
    clients.readUpTo(
        before + COMMITS,
        lsn -> nanos.recordValue(System.nanoTime() - start - (lsn - before - 1) * PACE));
    writes.get();
    return nanos.getValueAtPercentile(99) / 1e6;
  }
}
