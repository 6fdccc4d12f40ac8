package dev.braid.benchmarks.path;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.workload.Order;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Served;
import dev.braid.benchmarks.workload.Tally;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Start;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.Worker;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;

/** Single-row commits at 500 a second, timed from before the write to the consumer. */
public final class Latency {
  public static final int PARTITIONS = 1_000;

  /**
   * The end of a subscription and the start of the next make a JVM compile much of the path anew,
   * which on two cores would be most of the 99th percentile.
   */
  public static final int WARM_UPS = 4;

  private static final int COMMITS = Report.scaled(1_500);
  private static final int WARM_UP_COMMITS = Report.scaled(10_000);
  private static final long PACE = TimeUnit.MILLISECONDS.toNanos(2);

  /** Hands on the row of each commit from now on, until its result is closed. */
  public interface Follower {
    AutoCloseable follow(Consumer<Order> rows) throws Exception;
  }

  private Latency() {}

  public static void run(String url) throws Exception {
    try (Served served = new Served(url);
        Orders orders = new Orders(url, "orders", true, PARTITIONS);
        Orders remote = new Orders(served.jdbcUrl(), "orders", true, PARTITIONS);
        Braid braid = Braid.connect(url);
        Braid overHttp = Braid.connect(served.url)) {
      ChangeStream stream = braid.stream(orders.stream).from(Start.now());
      Report.compare(
          "ms",
          WARM_UPS,
          ImmutableMap.of(
              "commit alone, p99", () -> commitAlone(orders),
              "commit to `events()`, p99", p99(orders, events(stream)),
              "commit to `transactions()`, p99", p99(orders, transactions(stream)),
              "commit to `process()`, p99", p99(orders, process(stream)),
              "commit to `events()` over HTTP, p99",
                  p99(remote, events(overHttp.stream(remote.stream)))));
    }
  }

  public static Follower events(ChangeStream stream) {
    return rows -> stream.from(Start.now()).events().subscribe(bound(rows))::dispose;
  }

  private static Follower transactions(ChangeStream stream) {
    return rows ->
        stream.transactions().subscribe(all -> all.changes().forEach(bound(rows)))::dispose;
  }

  private static Follower process(ChangeStream stream) {
    return rows -> {
      Worker worker =
          Handover.join(stream.group(UUID.randomUUID().toString()), bound(rows), PARTITIONS);
      return () -> worker.stop(Duration.ofSeconds(5)).block();
    };
  }

  private static Consumer<ChangeEvent> bound(Consumer<Order> rows) {
    return event -> rows.accept(requireNonNull(event.after(Order.class)));
  }

  /** The rounds that warm up have many more commits, and do not pace them. */
  public static Callable<Double> p99(Orders orders, Follower follower) {
    AtomicInteger rounds = new AtomicInteger();
    return () ->
        rounds.getAndIncrement() < WARM_UPS
            ? p99(orders, follower, WARM_UP_COMMITS, 0)
            : p99(orders, follower, COMMITS, PACE);
  }

  /** A first commit, which is not timed, shows that the consumer has started. */
  private static double p99(Orders orders, Follower follower, int commits, long pace)
      throws Exception {
    Histogram nanos = new Histogram(3);
    CountDownLatch started = new CountDownLatch(1);
    CountDownLatch arrivals = new CountDownLatch(commits);
    Tally read = new Tally(false);
    Tally written = new Tally(false);
    try (AutoCloseable unused =
        follower.follow(
            order -> {
              if (started.getCount() > 0) {
                started.countDown();
              } else {
                nanos.recordValue(System.nanoTime() - order.stamp());
                read.add(null, order);
                arrivals.countDown();
              }
            })) {
      orders.writeOne(System.nanoTime());
      checkState(started.await(2, TimeUnit.MINUTES), "The consumer has not started.");
      Report.settle();
      paced(commits, pace, () -> written.add(null, orders.writeOne(System.nanoTime())));
      checkState(arrivals.await(1, TimeUnit.MINUTES), "Events are missing.");
    }
    read.requireSame(written);
    return nanos.getValueAtPercentile(99) / 1e6;
  }

  private static double commitAlone(Orders orders) throws Exception {
    Histogram nanos = new Histogram(3);
    paced(
        COMMITS,
        PACE,
        () -> {
          long stamp = orders.writeOne(System.nanoTime()).stamp();
          nanos.recordValue(System.nanoTime() - stamp);
        });
    return nanos.getValueAtPercentile(99) / 1e6;
  }

  private static void paced(int commits, long pace, Report.Timed commit) throws Exception {
    long start = System.nanoTime();
    for (int i = 1; i <= commits; i++) {
      parkUntil(start + i * pace);
      commit.run();
    }
  }

  static void parkUntil(long nanoTime) {
    for (long wait; (wait = nanoTime - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(wait);
    }
  }
}
