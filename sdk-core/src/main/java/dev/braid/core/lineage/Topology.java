package dev.braid.core.lineage;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The partitions of a stream, open and closed, with edges from parents to children. Immutable. */
public final class Topology {
  /** The whole stream as one partition. */
  public static final Topology WHOLE = new Topology(List.of(Partition.unbounded(Partition.ALL)));

  private final Map<String, Partition> partitions = new LinkedHashMap<>();
  private final MutableGraph<String> graph = GraphBuilder.directed().build();

  /** Parents that are named but not listed are left out of the graph. */
  public Topology(Collection<Partition> listed) {
    Map<String, Partition> byId = Maps.uniqueIndex(listed, Partition::id);
    listed.forEach(partition -> graph.addNode(partition.id()));
    for (Partition child : listed) {
      child.parents().stream()
          .filter(byId::containsKey)
          .forEach(parent -> graph.putEdge(parent, child.id()));
    }
    Map<String, Integer> waiting = new HashMap<>();
    Queue<Partition> ready =
        new PriorityQueue<>(
            Comparator.comparing(Partition::start)
                .thenComparing(Partition::startKey)
                .thenComparing(Partition::id));
    listed.stream().filter(partition -> graph.inDegree(partition.id()) == 0).forEach(ready::add);
    for (Partition next; (next = ready.poll()) != null; ) {
      partitions.put(next.id(), next);
      for (String child : graph.successors(next.id())) {
        if (waiting.merge(child, 1, Integer::sum) == graph.inDegree(child)) {
          ready.add(requireNonNull(byId.get(child)));
        }
      }
    }
    checkArgument(partitions.size() == listed.size(), "The partitions' lineage has a cycle.");
  }

  /** All partitions, parents before their children, and otherwise by start and key. */
  public Collection<Partition> partitions() {
    return Collections.unmodifiableCollection(partitions.values());
  }

  /** The partitions that take writes now, in key order. */
  public List<Partition> open() {
    return partitions.values().stream()
        .filter(partition -> !partition.isClosed() && graph.outDegree(partition.id()) == 0)
        .sorted(Comparator.comparing(Partition::startKey))
        .toList();
  }

  public @Nullable Partition find(String id) {
    return partitions.get(id);
  }

  public List<Partition> children(String id) {
    return partitions.containsKey(id)
        ? graph.successors(id).stream().map(child -> requireNonNull(partitions.get(child))).toList()
        : List.of();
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
    List<String> parents =
        ids.stream()
            .filter(partitions::containsKey)
            .flatMap(id -> graph.predecessors(id).stream())
            .toList();
    return Sets.newHashSet(Traverser.<String>forGraph(graph::predecessors).breadthFirst(parents));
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
