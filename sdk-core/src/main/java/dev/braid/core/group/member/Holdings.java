package dev.braid.core.group.member;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.braid.core.Position;
import dev.braid.core.group.GroupState;
import dev.braid.core.group.Unit;
import dev.braid.core.group.intake.Intake;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.lineage.Cursor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The leases that a member holds, each with its backlog. */
final class Holdings<T> {
  private final Map<Unit, Backlog<T>> backlogs = new LinkedHashMap<>();
  private final List<Backlog<T>> releasing = new ArrayList<>();
  private final Kind<T> kind;
  private final Intake<T> intake;
  private final Dispatcher<T> dispatcher;

  Holdings(Kind<T> kind, Intake<T> intake, Dispatcher<T> dispatcher) {
    this.kind = kind;
    this.intake = intake;
    this.dispatcher = dispatcher;
  }

  Collection<Backlog<T>> backlogs() {
    return backlogs.values();
  }

  /**
   * Takes up the leases that the store says are this member's. A backlog whose lease is not among
   * them, with the same epoch, is fenced: it starts nothing more and stores no checkpoint.
   */
  void match(Map<Unit, GroupState.Lease> leases, @Nullable Position position) {
    for (Iterator<Backlog<T>> all = backlogs.values().iterator(); all.hasNext(); ) {
      Backlog<T> backlog = all.next();
      if (!backlog.lease.equals(leases.get(backlog.unit))) {
        all.remove();
        dispatcher.abandon(backlog);
      }
    }
    releasing.removeIf(backlog -> !backlog.equals(backlogs.get(backlog.unit)));
    leases.forEach(
        (unit, lease) ->
            backlogs.computeIfAbsent(
                unit,
                unused ->
                    new Backlog<>(
                        unit,
                        lease,
                        kind,
                        backlog ->
                            intake.open(
                                unit,
                                requireNonNull(position),
                                slice -> dispatcher.add(backlog, slice)))));
  }

  void releaseAll() {
    keep(0, unit -> true);
  }

  /**
   * Of some units, begins to release all but so many, first those that have least running and no
   * failure.
   */
  void keep(int count, Predicate<Unit> among) {
    List<Backlog<T>> kept =
        backlogs.values().stream()
            .filter(backlog -> !backlog.releasing && among.test(backlog.unit))
            .toList();
    kept.stream()
        .sorted(
            Comparator.<Backlog<T>>comparingInt(backlog -> backlog.failing)
                .thenComparingInt(backlog -> backlog.running))
        .limit(Math.max(0, kept.size() - count))
        .forEach(
            backlog -> {
              releasing.add(backlog);
              dispatcher.release(backlog);
            });
  }

  /** A view. */
  Map<Unit, Cursor> checkpoints() {
    return Maps.transformValues(backlogs, Backlog::checkpoint);
  }

  List<Unit> released() {
    return releasing.stream().filter(Backlog::isReleased).map(backlog -> backlog.unit).toList();
  }
}
