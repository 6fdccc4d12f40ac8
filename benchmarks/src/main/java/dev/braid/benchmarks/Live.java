package dev.braid.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.management.OperatingSystemMXBean;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Start;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.Worker;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What a consumer that has caught up waits for, and what it costs. */
final class Live {
  private static final int PARTITIONS = 1_000;
  private static final int COMMITS = 1_500;
  private static final long PACE = TimeUnit.MILLISECONDS.toNanos(2);

  private Live() {}

  /** Single-row commits at 500 a second, timed from before the write to the consumer. */
  static void latency(String url) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, PARTITIONS);
        Braid braid = Braid.connect(url)) {
      ChangeStream stream = braid.stream(orders.stream).from(Start.now());
      Report.compare(
          "ms",
          ImmutableMap.of(
              "commit alone, p99", () -> p99(orders, null),
              "commit to `events()`, p99",
                  () -> p99(orders, sink -> stream.events().subscribe(sink)),
              "commit to `transactions()`, p99",
                  () ->
                      p99(
                          orders,
                          sink ->
                              stream
                                  .transactions()
                                  .subscribe(transaction -> transaction.changes().forEach(sink))),
              "commit to `process()`, p99",
                  () ->
                      p99(
                          orders,
                          sink -> {
                            Worker worker =
                                join(stream.group(UUID.randomUUID().toString()), sink, PARTITIONS);
                            return () -> worker.stop(Duration.ofSeconds(5)).block();
                          })));
    }
  }

  private static double p99(
      Orders orders, @Nullable Function<Consumer<ChangeEvent>, Disposable> consumer)
      throws Exception {
    Histogram nanos = new Histogram(3);
    CountDownLatch arrivals = new CountDownLatch(consumer == null ? 0 : COMMITS);
    Disposable reading =
        consumer == null
            ? Disposables.disposed()
            : consumer.apply(
                event -> {
                  nanos.recordValue(
                      System.nanoTime() - requireNonNull(event.after()).getLong("stamp"));
                  arrivals.countDown();
                });
    long next = System.nanoTime();
    for (int i = 0; i < COMMITS; i++) {
      next += PACE;
      LockSupport.parkNanos(next - System.nanoTime());
      long start = System.nanoTime();
      orders.add(i % 100, start);
      orders.commit();
      if (consumer == null) {
        nanos.recordValue(System.nanoTime() - start);
      }
    }
    checkState(arrivals.await(30, TimeUnit.SECONDS), "Events are missing.");
    reading.dispose();
    checkState(nanos.getTotalCount() == COMMITS, "Events were repeated.");
    return nanos.getValueAtPercentile(99) / 1e6;
  }

  /** The whole process's processor time, engine and compiler included, once it has settled. */
  static void idle(String url) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, PARTITIONS);
        Braid braid = Braid.connect(url)) {
      Disposable reading = braid.stream(orders.stream).events().subscribe();
      Report.compare("% of a core", Map.of("idle `events()`, 1,000 partitions", Live::load));
      reading.dispose();
      join(braid.stream(orders.stream).group("idle"), event -> {}, PARTITIONS);
      Report.compare("% of a core", Map.of("idle worker, 1,000 partitions", Live::load));
    }
  }

  private static double load() throws Exception {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    long before = system.getProcessCpuTime();
    double seconds = Report.seconds(() -> Thread.sleep(4_000));
    return (system.getProcessCpuTime() - before) / 1e7 / seconds;
  }

  static void handover(String url) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, 8);
        Braid braid = Braid.connect(url)) {
      ConsumerGroup group = braid.stream(orders.stream).group("handover");
      AtomicReference<Worker> newest = new AtomicReference<>(join(group, event -> {}, 8));
      Queue<Worker> oldest = new ArrayDeque<>();
      Report.compare(
          "s",
          ImmutableMap.of(
              "a new worker has its share",
                  () ->
                      Report.seconds(
                          () -> oldest.add(newest.getAndSet(join(group, event -> {}, 4)))),
              "a stopped worker's partitions are taken over",
                  () ->
                      Report.seconds(
                          () -> {
                            oldest.remove().stop(Duration.ofSeconds(5)).block();
                            awaitLeases(requireNonNull(newest.get()), 8);
                          })));
    }
  }

  static void firstEvent(String url) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, 1);
        Braid braid = Braid.connect(url)) {
      orders.add(1, 1);
      orders.commit();
      requireNonNull(braid.stream(orders.stream).events().blockFirst());
      Report.row(
          "new JVM to first event",
          "s",
          List.of(ManagementFactory.getRuntimeMXBean().getUptime() / 1e3));
    }
  }

  @CanIgnoreReturnValue
  private static Worker join(ConsumerGroup group, Consumer<ChangeEvent> handler, int leases) {
    Worker worker = group.process(event -> Mono.fromRunnable(() -> handler.accept(event))).start();
    awaitLeases(worker, leases);
    return worker;
  }

  private static void awaitLeases(Worker worker, int leases) {
    Flux.interval(Duration.ofMillis(2))
        .filter(tick -> worker.status().leases().size() == leases)
        .blockFirst(Duration.ofMinutes(1));
  }
}
