package dev.braid.server.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LineageDrawingTest {
  @Test
  void hundredsOfSplitsAndMergesDrawNoWiderThanOne() {
    List<Partition> partitions = new ArrayList<>(List.of(partition("m0", 0, "", "")));
    for (int i = 0; i < 200; i++) {
      partitions.add(partition("l" + i, 2 * i + 1, "", "6d", "m" + i));
      partitions.add(partition("r" + i, 2 * i + 1, "6d", "", "m" + i));
      partitions.add(partition("m" + (i + 1), 2 * i + 2, "", "", "l" + i, "r" + i));
    }
    assertThat(draw(partitions))
        .allMatch(line -> line.length() <= 80)
        .endsWith("601 partitions, 1 open");
  }

  @Test
  void parentsThatAreNoLongerListedAreStillDrawn() {
    assertThat(draw(List.of(partition("child", 0, "6d", "80ff", "a", "b", "c"))))
        .startsWith(
            "1970-01-01T00:00:00.000Z  merge  a        ─┬─▶ child     ['m', 0x80ff)  open",
            "                                 b        ─┤",
            "                                 c        ─┘");
  }

  @Test
  void idsThatStartAlikeAreShownWhole() {
    assertThat(
            draw(
                List.of(
                    partition("0123456789a", 0, "", "6d"), partition("0123456789b", 0, "6d", ""))))
        .anyMatch(line -> line.contains("0123456789a"))
        .anyMatch(line -> line.contains("0123456789b"));
  }

  private static Partition partition(
      String id, long start, String from, String to, String... parents) {
    return new Partition(id, List.of(parents), Instant.ofEpochMilli(start), null, from, to);
  }

  private static List<String> draw(List<Partition> partitions) {
    List<String> lines = new ArrayList<>();
    LineageDrawing.draw(new Topology(partitions), lines::add);
    return lines;
  }
}
