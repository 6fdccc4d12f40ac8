package dev.braid.benchmarks.path;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.core.ChangeEvent;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.Worker;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** How soon partitions move between the workers of a group. */
public final class Handover {
  private Handover() {}

  public static void run(String url) throws Exception {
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

  @CanIgnoreReturnValue
  public static Worker join(ConsumerGroup group, Consumer<ChangeEvent> handler, int leases) {
    Worker worker = group.process(event -> Mono.fromRunnable(() -> handler.accept(event))).start();
    awaitLeases(worker, leases);
    return worker;
  }

  public static void awaitLeases(Worker worker, int leases) {
    Flux.interval(Duration.ofMillis(1))
        .filter(tick -> worker.status().leases().size() == leases)
        .blockFirst(Duration.ofMinutes(1));
  }
}
