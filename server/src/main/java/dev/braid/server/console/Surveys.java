package dev.braid.server.console;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.braid.core.BraidException;
import dev.braid.core.group.GroupInfo;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.server.http.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Surveys a source when a page asks, and gives the result to all pages for a while. That while
 * grows with the cost of a survey, so that watching takes at most a fifth of one thread.
 */
final class Surveys {
  /** A little under the second between a page's requests. */
  private static final Duration FRESH = Duration.ofMillis(800);

  private static final int REST_PER_COST = 4;

  /** The SDK would wait out an outage for ever. */
  private static final Duration CALL_LIMIT = Duration.ofSeconds(15);

  private record Timed(Survey survey, Duration cost) {}

  private record GroupName(TableName stream, String group) {}

  private final Braid braid;
  private final InstantSource clock;
  private final Deliveries deliveries;
  private final Mono<Survey> latest;

  private Map<GroupName, GroupWatch> watches = Map.of();
  private boolean stopped;

  Surveys(Source source, InstantSource clock) {
    this.braid = source.braid();
    this.clock = clock;
    this.deliveries = new Deliveries(source.engine());
    this.latest =
        Mono.fromCallable(this::survey)
            .subscribeOn(Schedulers.boundedElastic())
            .cache(
                timed -> Comparators.max(FRESH, timed.cost.multipliedBy(REST_PER_COST)),
                failure -> FRESH,
                () -> FRESH)
            .map(Timed::survey);
  }

  Mono<Survey> latest() {
    return latest;
  }

  /** A survey that outlived its server would open the database again. */
  synchronized void stop() {
    stopped = true;
  }

  static Refusal stopping() {
    return Refusal.unavailable("The server is stopping.");
  }

  private synchronized Timed survey() {
    if (stopped) {
      throw stopping();
    }
    Stopwatch cost = Stopwatch.createStarted();
    try {
      List<TableName> names = requireNonNull(braid.streamNames().collectList().block());
      Deliveries.Listing listing = deliveries.list(clock.millis());
      Map<GroupName, GroupWatch> seen = new HashMap<>();
      List<Survey.StreamReport> streams = new ArrayList<>();
      for (TableName name : names) {
        streams.add(report(name, listing.paused().contains(name.toString()), seen));
      }
      watches = seen;
      return new Timed(new Survey(clock.millis(), streams, listing.deliveries()), cost.elapsed());
    } catch (BraidException | SQLException e) {
      throw Refusal.unavailable(String.valueOf(e.getMessage()));
    }
  }

  /** One stream that fails, or is dropped meanwhile, must not hide the others. */
  private Survey.StreamReport report(
      TableName name, boolean paused, Map<GroupName, GroupWatch> seen) {
    ChangeStream stream = braid.stream(Survey.idOf(name));
    try {
      List<GroupReport> groups = new ArrayList<>();
      for (GroupInfo group : stream.groups().toIterable()) {
        GroupWatch watch =
            seen.computeIfAbsent(
                new GroupName(name, group.name()),
                key -> watches.getOrDefault(key, new GroupWatch()));
        groups.add(watch.observe(group, clock.millis()));
      }
      Topology topology =
          stream
              .topology()
              .next()
              .timeout(
                  CALL_LIMIT,
                  Mono.error(() -> new BraidException("The source does not list its partitions.")))
              .block();
      return new Survey.StreamReport(name, paused, requireNonNull(topology), groups, null);
    } catch (BraidException e) {
      return new Survey.StreamReport(
          name, paused, new Topology(List.of()), List.of(), e.getMessage());
    }
  }
}
