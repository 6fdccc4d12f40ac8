package dev.braid.spring;

import static java.util.Objects.requireNonNull;

import dev.braid.core.group.WorkerStatus;
import dev.braid.reactor.Worker;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** DOWN while a worker has failed, cannot reach its database or store, or is stuck on a change. */
final class WorkerHealth implements HealthIndicator {
  private final Supplier<Iterable<Map.Entry<String, Worker>>> workers;
  private final Duration stuckAfter;

  WorkerHealth(Supplier<Iterable<Map.Entry<String, Worker>>> workers, Duration stuckAfter) {
    this.workers = workers;
    this.stuckAfter = stuckAfter;
  }

  @Override
  public Health health() {
    Health.Builder health = Health.up();
    for (Map.Entry<String, Worker> worker : workers.get()) {
      WorkerStatus status = worker.getValue().status();
      List<WorkerStatus.Stuck> stuck =
          status.stuck().stream().map(lease -> requireNonNull(lease.stuck())).toList();
      if (status.problem() != null
          || stuck.stream().anyMatch(held -> held.duration().compareTo(stuckAfter) >= 0)) {
        health.down();
      }
      health.withDetail(worker.getKey(), details(status, stuck));
    }
    return health.build();
  }

  private static Map<String, Object> details(WorkerStatus status, List<WorkerStatus.Stuck> stuck) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("state", status.state().name());
    details.put("partitions", status.leases().size());
    details.put("events", status.events());
    details.put("lag", status.lag().truncatedTo(ChronoUnit.MILLIS).toString());
    if (!stuck.isEmpty()) {
      details.put("stuck", stuck.stream().map(WorkerHealth::describe).toList());
    }
    if (status.problem() != null) {
      details.put("problem", status.problem().toString());
    }
    return details;
  }

  /** Gives only the class of a handler's failure, as its message may hold a row's values. */
  private static String describe(WorkerStatus.Stuck stuck) {
    Throwable cause = stuck.cause();
    return stuck.change()
        + ", for "
        + stuck.duration().toSeconds()
        + " s: "
        + (cause == null
            ? "still running"
            : cause.getClass().getName() + " on try " + stuck.failures());
  }
}
