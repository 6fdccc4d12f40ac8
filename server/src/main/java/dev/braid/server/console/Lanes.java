package dev.braid.server.console;

import static java.util.Objects.requireNonNull;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sorts a stream's partitions into lanes, each of which covers the keys of one table. A topology
 * names no tables, but the newest partitions of each lie end to end, and the rest are their
 * ancestors.
 */
final class Lanes {
  private static final class Lane {
    private final List<Partition> partitions = new ArrayList<>();

    private String reached = "";
  }

  private Lanes() {}

  /** The engine has partitions that only order the tables of a stream, and hold no rows. */
  static boolean holdsRows(Partition partition) {
    return !partition.id().startsWith("tables-");
  }

  /** Each lane has parents before their children. */
  static List<List<Partition>> of(Topology topology) {
    List<Partition> partitions = topology.partitions().stream().filter(Lanes::holdsRows).toList();
    Map<String, String> families = families(partitions);
    List<Lane> lanes = new ArrayList<>();
    Map<String, Lane> byFamily = new HashMap<>();
    partitions.stream()
        .filter(each -> topology.children(each.id()).stream().noneMatch(Lanes::holdsRows))
        .sorted(Comparator.comparing(Partition::startKey))
        .forEach(
            leaf ->
                byFamily.computeIfAbsent(families.get(leaf.id()), family -> laneFor(leaf, lanes))
                        .reached =
                    leaf.endKey());
    for (Partition partition : partitions) {
      requireNonNull(byFamily.get(families.get(partition.id()))).partitions.add(partition);
    }
    return lanes.stream()
        .map(lane -> lane.partitions)
        .sorted(Comparator.comparing((List<Partition> lane) -> lane.get(0).start()))
        .toList();
  }

  /** A partition that Phoenix has yet to list leaves a hole, which must not begin a new table. */
  private static Lane laneFor(Partition leaf, List<Lane> lanes) {
    if (leaf.startKey().isEmpty() || lanes.isEmpty()) {
      lanes.add(new Lane());
      return lanes.get(lanes.size() - 1);
    }
    return lanes.stream()
        .filter(lane -> lane.reached.equals(leaf.startKey()))
        .findFirst()
        .orElse(lanes.get(0));
  }

  /** Gives all partitions that are related by descent the id of one of them. */
  private static Map<String, String> families(List<Partition> partitions) {
    MutableGraph<String> kin = GraphBuilder.undirected().build();
    for (Partition partition : partitions) {
      kin.addNode(partition.id());
      partition.parents().stream()
          .filter(kin.nodes()::contains)
          .forEach(parent -> kin.putEdge(parent, partition.id()));
    }
    Map<String, String> families = new HashMap<>();
    for (String id : kin.nodes()) {
      if (!families.containsKey(id)) {
        Graphs.reachableNodes(kin, id).forEach(relative -> families.put(relative, id));
      }
    }
    return families;
  }
}
