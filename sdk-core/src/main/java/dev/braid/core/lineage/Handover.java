package dev.braid.core.lineage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One step of a {@link Progress} through the lineage.
 *
 * <ol>
 *   <li>A partition is finished if it has no cursor and is an ancestor, but no descendant, of those
 *       that have; or if it is known to have ended before the start.
 *   <li>Any other partition with no cursor gets one when each parent is finished or drained.
 *   <li>An ended partition loses its cursor when its ancestors have, and each of its children is
 *       finished or has one.
 * </ol>
 *
 * <p>Where Phoenix's lineage rows have expired, edges are guesses that keep row order, and a
 * partition that was never read can become the ancestor of one that is being read. That is why one
 * between two cursors is not taken for finished. If it was, it has nothing after its parents'
 * cursors to repeat.
 */
final class Handover {
  private final Cursor start;
  private final Topology topology;
  private final boolean exact;
  private final Map<String, Cursor> cursors;
  private final Set<String> finished;

  /**
   * These have a cursor and are not listed, so any partition with no listed parent may be their
   * child.
   */
  private final List<String> vanished;

  /** Whether to look at all partitions, or only at the children of those that are drained. */
  private final boolean everywhere;

  Handover(Progress progress, Topology topology, boolean exact, boolean everywhere) {
    this.everywhere = everywhere;
    this.start = progress.start();
    this.topology = topology;
    this.exact = exact;
    cursors = new LinkedHashMap<>(progress.cursors());
    cursors.remove(Partition.SNAPSHOT);
    vanished = cursors.keySet().stream().filter(id -> topology.find(id) == null).toList();
    finished = everywhere ? topology.ancestors(cursors.keySet()) : Set.of();
    if (!exact) {
      finished.removeAll(descendants(cursors.keySet()));
    }
  }

  Map<String, Cursor> run() {
    for (Partition partition : everywhere ? topology.partitions() : childrenOfDrained()) {
      if (!hasBegun(partition.id()) && isReady(partition)) {
        cursors.put(partition.id(), firstCursor(partition));
      }
    }
    Set<String> staying =
        cursors.keySet().stream().filter(id -> !hasHandedOver(id)).collect(Collectors.toSet());
    if (!staying.isEmpty()) {
      cursors.keySet().retainAll(exact ? staying : Sets.union(staying, descendants(staying)));
    }
    return cursors;
  }

  private List<Partition> childrenOfDrained() {
    return cursors.entrySet().stream()
        .filter(entry -> entry.getValue().isDrained())
        .flatMap(entry -> topology.children(entry.getKey()).stream())
        .toList();
  }

  private boolean hasBegun(String id) {
    return cursors.containsKey(id) || isFinished(id);
  }

  private boolean isFinished(String id) {
    Partition partition = exact ? topology.find(id) : null;
    return finished.contains(id) || (partition != null && partition.isOverBy(start));
  }

  private boolean isReady(Partition partition) {
    boolean handedTo = false;
    for (String parent : parents(partition)) {
      Cursor cursor = cursors.get(parent);
      boolean drained =
          cursor == null ? isFinished(parent) || topology.find(parent) == null : cursor.isDrained();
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
    return handedTo || !cutOff;
  }

  private Cursor firstCursor(Partition partition) {
    Cursor first =
        exact
            ? Cursor.before(partition.start())
            : parents(partition).stream()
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
        && children(id).stream().allMatch(this::hasBegun);
  }

  private List<String> parents(Partition partition) {
    return vanished.isEmpty() || !isRoot(partition) ? partition.parents() : vanished;
  }

  private List<String> children(String id) {
    Stream<Partition> children =
        vanished.contains(id)
            ? topology.partitions().stream().filter(this::isRoot)
            : topology.children(id).stream();
    return children.map(Partition::id).toList();
  }

  private boolean isRoot(Partition partition) {
    return partition.parents().stream().allMatch(parent -> topology.find(parent) == null);
  }

  private Set<String> descendants(Set<String> ids) {
    List<String> children = ids.stream().flatMap(id -> children(id).stream()).toList();
    return Sets.newHashSet(Traverser.<String>forGraph(this::children).breadthFirst(children));
  }
}
