package dev.braid.benchmarks.path;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.workload.Order;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Tally;
import dev.braid.reactor.Braid;
import dev.braid.spring.BraidAutoConfiguration;
import dev.braid.spring.Change;
import dev.braid.spring.ChangeListener;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import reactor.core.publisher.Mono;

/**
 * A Spring listener against the same handler under {@code process}. The listener's time includes
 * its context's start.
 */
public final class Listeners {
  private static final int EVENTS = Report.scaled(1_000_000);
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private Listeners() {}

  record Counter(Tally tally) {
    @ChangeListener(stream = "orders_cdc", group = "${group}")
    void on(Change<Order> change) {
      tally.add(change.before(), requireNonNull(change.after()));
    }
  }

  public static void run(String url) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, 1)) {
      orders.write(EVENTS);
      Report.compare(
          "events/s",
          ImmutableMap.of(
              "a handler under `process()`",
                  CatchUp.rate(orders, tally -> Mono.fromRunnable(() -> process(url, tally))),
              "the same as a `@ChangeListener`",
                  CatchUp.rate(orders, tally -> Mono.fromRunnable(() -> listen(url, tally)))));
    }
  }

  private static void process(String url, Tally tally) {
    try (Braid braid = Braid.connect(url)) {
      braid.stream("orders_cdc")
          .group(UUID.randomUUID().toString())
          .process(
              event -> {
                tally.add(event);
                return Mono.empty();
              })
          .start()
          .caughtUp(PATIENCE)
          .block();
    }
  }

  private static void listen(String url, Tally tally) {
    try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
      context
          .getEnvironment()
          .getPropertySources()
          .addFirst(
              new MapPropertySource(
                  "run", Map.of("braid.url", url, "group", UUID.randomUUID().toString())));
      context.registerBean(Counter.class, () -> new Counter(tally));
      context.register(BraidAutoConfiguration.class);
      context.refresh();
      context.getBean(Braid.class).caughtUp(PATIENCE).block();
    }
  }
}
