package dev.braid.benchmarks.path;

import com.sun.management.OperatingSystemMXBean;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.measure.Samples;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Tally;
import dev.braid.core.ChangeEvent;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The whole process's share of a core, engine and compiler included, while nothing is written. */
public final class Idle {
  private static final int PARTITIONS = 1_000;

  private Idle() {}

  public static Samples events(String url) throws Exception {
    return measure(url, (stream, handler) -> stream.events().subscribe(handler));
  }

  public static Samples worker(String url) throws Exception {
    return measure(
        url, (stream, handler) -> Handover.join(stream.group("idle"), handler, PARTITIONS));
  }

  private static Samples measure(
      String url, BiConsumer<ChangeStream, Consumer<ChangeEvent>> consumer) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, PARTITIONS);
        Braid braid = Braid.connect(url)) {
      CompletableFuture<Tally> awake = new CompletableFuture<>();
      Tally read = new Tally(true);
      consumer.accept(
          braid.stream(orders.stream),
          event -> {
            read.add(event);
            awake.complete(read);
          });
      Samples load = Report.inTurn(Idle::load);
      orders.writeOne(1);
      awake.get(30, TimeUnit.SECONDS).requireSame(orders.written);
      return load;
    }
  }

  private static double load() throws Exception {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    long before = system.getProcessCpuTime();
    double seconds = Report.seconds(() -> Thread.sleep(Report.scaled(4_000)));
    return (system.getProcessCpuTime() - before) / 1e7 / seconds;
  }
}
