package dev.braid.core.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.time.Hlc;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private static final Cursor START = Cursor.after(Hlc.startOf(1));
  private static final Cursor READING = Cursor.after(Hlc.startOf(50));
  private static final Cursor ENDED = READING.ended();

  private static Partition open(String id, String from, String to, String... parents) {
    return new Partition(id, List.of(parents), Instant.ofEpochMilli(60), null, from, to);
  }

  private static Partition closed(String id, String from, String to, String... parents) {
    return new Partition(
        id, List.of(parents), Instant.ofEpochMilli(10), Instant.ofEpochMilli(60), from, to);
  }

  private static Map<String, Cursor> advance(Map<String, Cursor> cursors, Partition... listed) {
    return new Progress(START, cursors).advance(new Topology(List.of(listed)), false).cursors();
  }

  private final Partition parent = closed("p", "", "");
  private final Partition left = open("l", "", "80", "p");
  private final Partition right = open("r", "80", "", "p");

  @Test
  void childrenWaitUntilTheirParentIsDrainedAndThenReplaceIt() {
    assertThat(advance(Map.of(), parent, left, right)).isEqualTo(Map.of("p", START));
    assertThat(advance(Map.of("p", READING), parent, left, right)).containsOnlyKeys("p");
    assertThat(advance(Map.of("p", ENDED), parent, left, right))
        .isEqualTo(Map.of("l", READING, "r", READING));
  }

  @Test
  void aMergedChildWaitsForEveryParentEvenOneThatIsNotListedForItYet() {
    Partition a = closed("a", "", "80");
    Partition b = closed("b", "80", "");

    assertThat(advance(Map.of("a", ENDED, "b", READING), a, b, open("m", "", "", "a", "b")))
        .containsOnlyKeys("a", "b");
    assertThat(advance(Map.of("a", ENDED, "b", READING), a, b, open("m", "", "", "a")))
        .containsOnlyKeys("a", "b");
    assertThat(advance(Map.of("a", ENDED, "b", ENDED), a, b, open("m", "", "", "a", "b")))
        .containsOnlyKeys("m");
  }

  @Test
  void childrenThatArePublishedLateAreStillRead() {
    assertThat(advance(Map.of("p", ENDED), parent)).containsOnlyKeys("p");
    assertThat(advance(advance(Map.of("p", ENDED), parent, left), parent, left, right))
        .containsOnlyKeys("l", "r");
  }

  @Test
  void aParentWhoseRowIsGoneAfterItWasDrainedIsNotReadAgainOrWaitedFor() {
    assertThat(advance(Map.of("p", ENDED), left, right)).containsOnlyKeys("l", "r");
    assertThat(advance(Map.of("l", READING, "r", READING), left, right)).containsOnlyKeys("l", "r");
    assertThat(
            advance(Map.of("l", READING, "r", READING), closed("grandparent", "", ""), left, right))
        .containsOnlyKeys("l", "r");
  }

  @Test
  void aParentWhoseRowIsGoneBeforeItWasDrainedStillComesFirst() {
    assertThat(advance(Map.of("p", READING), left, right)).containsOnlyKeys("p");
    assertThat(advance(Map.of("grandparent", READING), left, right))
        .containsOnlyKeys("grandparent");
  }

  @Test
  void aLingeringParentLetsItsChildrenStartAndStays() {
    Cursor lingering =
        new Cursor(READING.timestamp(), Cursor.COMPLETE, Cursor.Phase.LINGERING, "state");

    assertThat(advance(Map.of("p", lingering), parent, left, right))
        .containsOnlyKeys("p", "l", "r");
  }

  @Test
  void theFrontPassesOverChildrenThatCameAndWentBeforeTheStart() {
    Progress waiting = new Progress(Cursor.after(Hlc.startOf(70)), Map.of("p", ENDED));
    Topology later =
        new Topology(
            List.of(
                parent,
                closed("l", "", "80", "p"),
                closed("r", "80", "", "p"),
                open("m", "", "", "l", "r")));

    assertThat(waiting.advanceFront(later, true).cursors()).containsOnlyKeys("m");
  }

  @Test
  void aLineageIsOrderedParentsFirstHoweverItIsListedAndHasNoCycle() {
    assertThat(new Topology(List.of(right, left, parent)).partitions())
        .containsExactly(parent, left, right);
    assertThatThrownBy(() -> new Topology(List.of(closed("p", "", "", "l"), left)))
        .hasMessageContaining("cycle");
  }

  @Test
  void partitionsThatEndedBeforeTheStartAreSkippedWhereTheirEndIsExact() {
    Progress late = Progress.from(Cursor.after(Hlc.startOf(70)));
    Topology topology = new Topology(List.of(parent, left, right));

    assertThat(late.advance(topology, true).cursors()).containsOnlyKeys("l", "r");
    assertThat(late.advance(topology, false).cursors()).containsOnlyKeys("p");
  }
}
