package dev.braid.core.lineage;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The partitions of a stream, open and closed, with edges from parents to children. Immutable. */
public final class Topology {
  /** The whole stream as one partition. */
  public static final Topology WHOLE = new Topology(List.of(Partition.unbounded(Partition.ALL)));

  private final Map<String, Partition> partitions;

  /** By the id of a parent, listed or not. */
  private final ListMultimap<String, Partition> children;

  /** A worker takes a new topology at every split, and never asks for its order. */
  private final Supplier<List<Partition>> ordered = Suppliers.memoize(this::order);

  /** Parents that are named but not listed are left out of the graph. */
  public Topology(Collection<Partition> listed) {
    partitions = Maps.newHashMapWithExpectedSize(listed.size());
    children = ArrayListMultimap.create(listed.size(), 2);
    boolean parentsFirst = true;
    for (Partition partition : listed) {
      checkArgument(
          partitions.put(partition.id(), partition) == null, "A partition is listed twice.");
      for (String parent : ImmutableSet.copyOf(partition.parents())) {
        children.put(parent, partition);
      }
      parentsFirst &= !children.containsKey(partition.id());
    }
    checkArgument(
        parentsFirst || partitions().size() == listed.size(),
        "The partitions' lineage has a cycle.");
  }

  private List<Partition> order() {
    Map<String, Integer> waiting = new HashMap<>();
    Queue<Partition> ready =
        new PriorityQueue<>(
            Comparator.comparing(Partition::start)
                .thenComparing(Partition::startKey)
                .thenComparing(Partition::id));
    partitions.values().stream()
        .filter(partition -> parents(partition.id()).isEmpty())
        .forEach(ready::add);
    ImmutableList.Builder<Partition> order = ImmutableList.builder();
    for (Partition next; (next = ready.poll()) != null; ) {
      order.add(next);
      for (Partition child : children.get(next.id())) {
        if (waiting.merge(child.id(), 1, Integer::sum) == parents(child.id()).size()) {
          ready.add(child);
        }
      }
    }
    return order.build();
  }

  /** Those that are listed. */
  private Set<String> parents(String id) {
    Partition child = partitions.get(id);
    return child == null
        ? Set.of()
        : ImmutableSet.copyOf(Iterables.filter(child.parents(), partitions::containsKey));
  }

  /** All partitions, parents before their children, and otherwise by start and key. */
  public Collection<Partition> partitions() {
    return ordered.get();
  }

  /** The partitions that take writes now, in key order. */
  public List<Partition> open() {
    return partitions().stream()
        .filter(partition -> !partition.isClosed() && !children.containsKey(partition.id()))
        .sorted(Comparator.comparing(Partition::startKey))
        .toList();
  }

  public @Nullable Partition find(String id) {
    return partitions.get(id);
  }

  public List<Partition> children(String id) {
    return partitions.containsKey(id) ? List.copyOf(children.get(id)) : List.of();
  }

  /**
   * Whether no child is still to be published. Phoenix lists them one by one, and then closes it.
   */
  public boolean hasAllChildren(String id) {
    Partition parent = partitions.get(id);
    List<Partition> children = children(id);
    if (parent == null || parent.isCoveredBy(children)) {
      return true;
    }
    // A partition whose own row is gone is listed with no bounds, which its children need not fill.
    boolean unbounded = parent.startKey().isEmpty() && parent.endKey().isEmpty();
    return unbounded && parent.isClosed() && !children.isEmpty();
  }

  /** Whether no parent is still to be published. Phoenix lists those of a merge one by one. */
  public boolean hasAllParents(Partition child) {
    List<Partition> listed =
        child.parents().stream().map(partitions::get).filter(Objects::nonNull).toList();
    return listed.isEmpty() || listed.size() < child.parents().size() || child.isCoveredBy(listed);
  }

  /** The ids of these partitions' parents, their parents, and so on. */
  public Set<String> ancestors(Collection<String> ids) {
    List<String> parents = ids.stream().flatMap(id -> parents(id).stream()).toList();
    return Sets.newHashSet(Traverser.<String>forGraph(this::parents).breadthFirst(parents));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Topology that && partitions.equals(that.partitions);
  }

  @Override
  public int hashCode() {
    return partitions.hashCode();
  }

  @Override
  public String toString() {
    return partitions.size() + " partitions, " + open().size() + " open";
  }
}
