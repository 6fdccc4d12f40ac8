package dev.braid.engine.upkeep;

import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.Captures;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.changelog.ChangeLog;
import dev.braid.engine.changelog.ChangeLogs;
import dev.braid.engine.commit.Committer;
import dev.braid.engine.partition.Region;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Step;
import dev.braid.engine.timeline.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Forgets the closed partitions that nobody can have a use for. One goes when all of these hold:
 *
 * <ol>
 *   <li>The log has no event from before its end.
 *   <li>Each capture began after its end, or has lost an event of a descendant. So a checkpoint
 *       that still names it, wherever that is stored, has a gap in any case.
 *   <li>No CDC object that was dropped lately lists it.
 * </ol>
 *
 * What holds for a partition holds for its ancestors, and for its partner in a merge.
 */
public final class Pruner {
  private static final Duration DROPPED_CDC_LISTED = Duration.ofDays(7);

  private final Timeline timeline;
  private final Committer committer;
  private final ChangeLogs logs;
  private final Captures captures;

  public Pruner(Timeline timeline, Committer committer, ChangeLogs logs, Captures captures) {
    this.timeline = timeline;
    this.committer = committer;
    this.logs = logs;
    this.captures = captures;
  }

  /** With nothing to forget, it holds up no writer. */
  public void prune(Table known) {
    if (!unneeded(known, timeline.catalog()).isEmpty()) {
      committer.write(step -> forget(step.catalog().current(known), step));
    }
  }

  private void forget(Table table, Step step) {
    List<Region> unneeded = unneeded(table, step.catalog());
    Map<String, List<String>> children = table.regions().childrenOf(unneeded);
    step.catalog().capturesOf(table).forEach(capture -> captures.bequeath(capture, children, step));
    unneeded.forEach(region -> region.delete(table.id(), step.batch()));
    step.put(table.withRegions(table.regions().without(unneeded)));
  }

  /** Parents first. */
  private List<Region> unneeded(Table table, Catalog catalog) {
    long bound = latestEnd(table);
    List<Region> old = new ArrayList<>(table.regions().closed());
    old.removeIf(region -> region.end() > bound);
    for (Capture capture : old.isEmpty() ? List.<Capture>of() : catalog.capturesOf(table)) {
      Set<Integer> passed = table.regions().ancestorsOf(captures.withLosses(capture));
      old.removeIf(
          region -> region.end() > capture.begins().value() && !passed.contains(region.number()));
    }
    return old;
  }

  /** The log and the dropped CDC objects need no partition that ended by this timestamp. */
  private long latestEnd(Table table) {
    ChangeLog log = logs.find(table);
    long bound = log == null ? Long.MAX_VALUE : log.removed().timestamp().value();
    Instant lately = timeline.clock().instant().minus(DROPPED_CDC_LISTED);
    for (Cdc cdc : table.cdcs()) {
      Hlc dropped = cdc.dropped();
      if (dropped != null && dropped.toInstant().isAfter(lately)) {
        bound = Math.min(bound, cdc.created().value());
      }
    }
    return bound;
  }
}
