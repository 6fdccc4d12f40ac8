package dev.braid.reactor;

import dev.braid.core.group.member.Member;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A worker's meters. The counters are its group's and outlive it; the gauges are its own. */
final class WorkerMeters {
  private final MeterRegistry registry;
  private final Counter events;
  private final Counter retries;
  private final Counter deadLetters;
  private final List<Meter> gauges;
  private Member.Counts counted = new Member.Counts(0, 0, 0);

  WorkerMeters(GroupSettings settings, String id, Worker worker) {
    registry = settings.meters;
    Tags group = Tags.of("group", settings.name, "stream", settings.selection.describe());
    Tags own = group.and("worker", id);
    events =
        Counter.builder("braid.events")
            .description("Changes finished")
            .tags(group)
            .register(registry);
    retries =
        Counter.builder("braid.retries")
            .description("Handler calls that failed or timed out")
            .tags(group)
            .register(registry);
    deadLetters =
        Counter.builder("braid.dead.letters")
            .description("Changes given up on")
            .tags(group)
            .register(registry);
    gauges =
        List.of(
            TimeGauge.builder(
                    "braid.lag",
                    worker,
                    TimeUnit.MILLISECONDS,
                    w -> (double) w.status().lag().toMillis())
                .description("Age of the oldest unfinished change")
                .tags(own)
                .register(registry),
            TimeGauge.builder(
                    "braid.checkpoint.age",
                    worker,
                    TimeUnit.MILLISECONDS,
                    w -> (double) w.status().checkpointAge().toMillis())
                .description("Time since checkpoints were stored")
                .tags(own)
                .register(registry),
            Gauge.builder("braid.leases", worker, w -> w.status().leases().size())
                .description("Partitions owned")
                .tags(own)
                .register(registry),
            Gauge.builder("braid.stuck", worker, w -> w.status().stuck().size())
                .description("Partitions held by a handler")
                .tags(own)
                .register(registry));
  }

  /** Takes the totals so far. Older totals may come after newer ones. */
  synchronized void count(Member.Counts now) {
    counted =
        new Member.Counts(
            raise(events, counted.events(), now.events()),
            raise(retries, counted.failures(), now.failures()),
            raise(deadLetters, counted.deadLetters(), now.deadLetters()));
  }

  void close() {
    gauges.forEach(registry::remove);
  }

  private static long raise(Counter counter, long from, long to) {
    if (to > from) {
      counter.increment((double) (to - from));
    }
    return Math.max(from, to);
  }
}
