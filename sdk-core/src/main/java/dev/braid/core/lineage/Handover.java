package dev.braid.core.lineage;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One step of a {@link Progress} through the lineage.
 *
 * <ol>
 *   <li>A partition is finished if it has no cursor and is an ancestor of one that has, or is known
 *       to have ended before the start.
 *   <li>Any other partition with no cursor gets one when each parent is finished or drained.
 *   <li>An ended partition loses its cursor when each of its children is finished or has one.
 * </ol>
 */
final class Handover {
  private final Cursor start;
  private final Topology topology;
  private final boolean exact;
  private final Map<String, Cursor> cursors;
  private final Set<String> finished;

  /** A vanished partition's descendants cannot be told from others, so no new root may pass it. */
  private final boolean readingVanished;

  Handover(Progress progress, Topology topology, boolean exact) {
    this.start = progress.start();
    this.topology = topology;
    this.exact = exact;
    cursors = new LinkedHashMap<>(progress.cursors());
    cursors.remove(Partition.SNAPSHOT);
    finished = topology.ancestors(cursors.keySet());
    readingVanished =
        cursors.entrySet().stream()
            .anyMatch(
                entry -> topology.find(entry.getKey()) == null && !entry.getValue().isDrained());
  }

  Map<String, Cursor> run() {
    for (Partition partition : topology.partitions()) {
      if (hasBegun(partition.id())) {
        continue;
      }
      if (exact && partition.isOverBy(start)) {
        finished.add(partition.id());
      } else if (isReady(partition)) {
        cursors.put(partition.id(), firstCursor(partition));
      }
    }
    List<String> handedOver = cursors.keySet().stream().filter(this::hasHandedOver).toList();
    if (handedOver.size() < cursors.size()) {
      handedOver.forEach(cursors::remove);
    }
    return cursors;
  }

  private boolean hasBegun(String id) {
    return cursors.containsKey(id) || finished.contains(id);
  }

  private boolean isReady(Partition partition) {
    boolean handedTo = false;
    for (String parent : partition.parents()) {
      Cursor cursor = cursors.get(parent);
      boolean drained =
          cursor == null
              ? finished.contains(parent) || topology.find(parent) == null
              : cursor.isDrained();
      if (!drained) {
        return false;
      }
      handedTo |= cursor != null;
    }
    if (!topology.hasAllParents(partition)) {
      return false;
    }
    // A closed partition that nothing leads to or from was finished before its child's row
    // vanished.
    boolean cutOff = partition.isClosed() && topology.children(partition.id()).isEmpty();
    return handedTo || !(cutOff || readingVanished);
  }

  private Cursor firstCursor(Partition partition) {
    Cursor first =
        exact
            ? Cursor.before(partition.start())
            : partition.parents().stream()
                .map(cursors::get)
                .filter(Objects::nonNull)
                .map(parent -> Cursor.after(parent.timestamp()))
                .min(Comparator.naturalOrder())
                .orElse(start);
    return first.compareTo(start) > 0 ? first : start;
  }

  private boolean hasHandedOver(String id) {
    return requireNonNull(cursors.get(id)).phase() == Cursor.Phase.ENDED
        && topology.hasAllChildren(id)
        && topology.children(id).stream().allMatch(child -> hasBegun(child.id()));
  }
}
