package dev.braid.server.stream;

import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.schema.TableName;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.group.Consumption;
import dev.braid.engine.group.DeliverySummary;
import dev.braid.engine.group.GroupSummary;
import dev.braid.engine.group.StreamSummary;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The meters of streams and their groups, with the schema as the tenant. */
public final class StreamMeters {
  private final Database database;
  private final MeterRegistry registry;
  private final List<Meter> readings = new ArrayList<>();

  public StreamMeters(Database database, MeterRegistry registry) {
    this.database = database;
    this.registry = registry;
  }

  /** Counts the events that go to consumers in one way, such as "sse". */
  public Counter sent(TableName stream, String via) {
    return Counter.builder("braid.cdc.events.sent")
        .description("Events sent to consumers")
        .tags(tags(stream))
        .tag("via", via)
        .register(registry);
  }

  /** Reads the database into the registry, and keeps it so while it is scraped. It blocks. */
  public synchronized String scrape(Supplier<String> scraper) {
    readings.forEach(registry::remove);
    readings.clear();
    forEachStream(this::read);
    return scraper.get();
  }

  private void read(Consumption stream) {
    StreamSummary summary = stream.summary();
    Tags tags = tags(summary.name());
    // A meter holds its object weakly, so the function is what keeps the value.
    readings.add(
        FunctionCounter.builder("braid.cdc.events.dropped", this, self -> summary.dropped())
            .description("Events that retention or a limit has removed")
            .tags(tags)
            .register(registry));
    DeliverySummary delivery = summary.delivery();
    if (delivery != null) {
      readings.add(
          Gauge.builder("braid.delivery.lag", () -> delivery.lag().toMillis() / 1000.0)
              .baseUnit("seconds")
              .description("Age of the oldest event that has not been delivered")
              .tags(tags)
              .register(registry));
      for (DeliveryStatus.State state : DeliveryStatus.State.values()) {
        readings.add(
            Gauge.builder("braid.delivery.state", () -> delivery.status().state() == state ? 1 : 0)
                .description("1 for the state that a delivery is in")
                .tags(tags.and("state", state.name()))
                .register(registry));
      }
    }
    for (GroupSummary group : stream.groups()) {
      Tags own = tags.and("group", group.name());
      readings.add(
          Gauge.builder("braid.cdc.group.lag", () -> group.lag().toMillis() / 1000.0)
              .baseUnit("seconds")
              .description("Age of the oldest event that a group has not finished")
              .tags(own)
              .register(registry));
      readings.add(
          Gauge.builder("braid.cdc.group.lost.events", group::lost)
              .description("Events that were removed before a group had finished them")
              .tags(own)
              .register(registry));
    }
  }

  /**
   * For each stream that keeps changes past their time, those for whose sake it does. It blocks.
   */
  public Map<String, List<String>> holders() {
    Map<String, List<String>> holders = new TreeMap<>();
    forEachStream(
        stream -> {
          StreamSummary summary = stream.summary();
          if (!summary.heldBy().isEmpty()) {
            holders.put(summary.name().toString(), summary.heldBy());
          }
        });
    return holders;
  }

  /**
   * By stream, the state and the error of each delivery that has halted or whose circuit is open.
   * It blocks.
   */
  public Map<String, String> failingDeliveries() {
    Map<String, String> failing = new TreeMap<>();
    forEachStream(
        stream -> {
          StreamSummary summary = stream.summary();
          DeliveryStatus status = summary.delivery() == null ? null : summary.delivery().status();
          if (status != null
              && (status.state() == DeliveryStatus.State.HALTED
                  || status.state() == DeliveryStatus.State.CIRCUIT_OPEN)) {
            failing.put(summary.name().toString(), status.state() + ": " + status.lastError());
          }
        });
    return failing;
  }

  /** A stream that is dropped meanwhile is passed over. */
  private void forEachStream(Consumer<Consumption> action) {
    for (Consumption stream : Consumption.all(database)) {
      try {
        action.accept(stream);
      } catch (EngineException e) {
        if (!ErrorCode.TABLE_UNDEFINED.matches(e)) {
          throw e;
        }
      }
    }
  }

  private static Tags tags(TableName stream) {
    return Tags.of(
        "tenant", stream.schema().isEmpty() ? "default" : stream.schema(), "stream", stream.name());
  }
}
