package dev.braid.server.text;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.time.Instants;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Draws the partition graph one step at a time, oldest first, with parents on the left and children
 * on the right. Unlike a tree or lanes, it grows no wider with depth, merges or breadth.
 *
 * <pre>
 * split  5d41402a ─┬─▶ 7d793037  [start, 'm')
 *                  └─▶ 9e107d9d  ['m', end)
 * merge  7d793037 ─┬─▶ e4d909c2  [start, end)  open
 *        9e107d9d ─┘
 * </pre>
 */
public final class LineageDrawing {
  private static final int SHORT_ID = 8;
  private static final int MAX_KEY_CHARS = 34;

  private final Topology topology;
  private final Consumer<String> lines;
  private final Set<Partition> open;
  private final int idWidth;

  private LineageDrawing(Topology topology, Consumer<String> lines) {
    this.topology = topology;
    this.lines = lines;
    this.open = Set.copyOf(topology.open());
    List<String> ids =
        topology.partitions().stream()
            .flatMap(
                partition -> Stream.concat(Stream.of(partition.id()), partition.parents().stream()))
            .distinct()
            .toList();
    boolean shortIdsDiffer =
        ids.stream().map(LineageDrawing::shortId).distinct().count() == ids.size();
    this.idWidth =
        shortIdsDiffer ? SHORT_ID : ids.stream().mapToInt(String::length).max().orElseThrow();
  }

  public static void draw(Topology topology, Consumer<String> lines) {
    new LineageDrawing(topology, lines).draw();
  }

  /** As much of a partition's id as people need to tell it from its neighbours. */
  public static String shortId(String id) {
    return Ascii.truncate(id, SHORT_ID, "");
  }

  private void draw() {
    Map<Set<String>, List<Partition>> steps = new LinkedHashMap<>();
    for (Partition child : topology.partitions()) {
      steps.computeIfAbsent(Set.copyOf(child.parents()), parents -> new ArrayList<>()).add(child);
    }
    steps.values().forEach(this::drawStep);
    lines.accept(
        Printable.count(topology.partitions().size(), "partition") + ", " + open.size() + " open");
  }

  private void drawStep(List<Partition> children) {
    List<String> parents =
        children.get(0).parents().stream().sorted(Comparator.comparing(this::startKey)).toList();
    String kind = parents.isEmpty() ? "start" : parents.size() == 1 ? "split" : "merge";
    String title = Instants.format(children.get(0).start()) + "  " + kind + "  ";
    int rows = Math.max(parents.size(), children.size());
    for (int row = 0; row < rows; row++) {
      boolean left = row < parents.size();
      boolean right = row < children.size();
      String line =
          (row == 0 ? title : " ".repeat(title.length()))
              + (left ? id(parents.get(row)) + " ─" : " ".repeat(idWidth + 2))
              + (parents.isEmpty() ? '●' : junction(row, rows, left, right))
              + (right ? "─▶ " + describe(children.get(row)) : "");
      lines.accept(Printable.escape(line));
    }
    lines.accept("");
  }

  private static char junction(int row, int rows, boolean left, boolean right) {
    if (row == 0) {
      return rows == 1 ? '─' : '┬';
    }
    return (row == rows - 1 ? "┴┘└" : "┼┤├").charAt(left && right ? 0 : left ? 1 : 2);
  }

  private String describe(Partition partition) {
    return id(partition.id())
        + "  ["
        + key(partition.startKey(), "start")
        + ", "
        + key(partition.endKey(), "end")
        + ")"
        + (open.contains(partition) ? "  open" : "");
  }

  private String id(String id) {
    return Strings.padEnd(Ascii.truncate(id, idWidth, ""), idWidth, ' ');
  }

  private String startKey(String id) {
    Partition partition = topology.find(id);
    return partition == null ? "" : partition.startKey();
  }

  private static String key(String hex, String unbounded) {
    return hex.isEmpty() ? unbounded : Ascii.truncate(KeyBounds.bytes(hex), MAX_KEY_CHARS, "…");
  }
}
