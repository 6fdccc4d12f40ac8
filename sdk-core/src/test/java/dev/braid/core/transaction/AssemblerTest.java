package dev.braid.core.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Origin;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.simulation.FakeTable;
import dev.braid.core.time.Hlc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AssemblerTest {
  private static final EventShape SHAPE = FakeTable.shape("T");

  @Property(tries = 300, seed = "5")
  void shuffledAndRepeatedRowsGiveTheOriginalTransactions(
      @ForAll long seed, @ForAll boolean numbered, @ForAll boolean spilling) {
    Random random = new Random(seed);
    Map<Hlc, List<ChangeEvent>> original = new TreeMap<>();
    long lsn = 0;
    for (int time = 1; time <= 20; time++) {
      for (int key : random.ints(random.nextInt(12), 0, 30).distinct().toArray()) {
        PackedEvent row =
            FakeTable.event(
                SHAPE,
                Origin.WRITE,
                "p" + key % 3,
                new Hlc(time),
                numbered ? ++lsn : 0,
                key,
                random.nextLong());
        original.computeIfAbsent(new Hlc(time), unused -> new ArrayList<>()).add(row);
      }
    }
    List<ChangeEvent> unsent = Lists.newArrayList(Iterables.concat(original.values()));
    Collections.shuffle(unsent, random);
    List<ChangeEvent> sent = new ArrayList<>();
    Assembler assembler = new Assembler(spilling ? 200 : Long.MAX_VALUE);
    List<Commit> commits = new ArrayList<>();

    while (!unsent.isEmpty()) {
      sent.add(unsent.remove(0));
      assembler.add(List.of(Iterables.getLast(sent), sent.get(random.nextInt(sent.size()))));
      commits.addAll(
          assembler.release(
              new Hlc(unsent.stream().mapToLong(ChangeEvent::version).min().orElse(100) - 1)));
    }

    assertThat(Lists.transform(commits, Commit::timestamp))
        .containsExactlyElementsOf(original.keySet());
    for (Commit commit : commits) {
      List<ChangeEvent> rows = original.get(commit.timestamp());
      assertThat(Iterables.transform(commit, ChangeEvent::after))
          .containsExactlyInAnyOrderElementsOf(Lists.transform(rows, ChangeEvent::after));
      assertThat(Iterables.transform(commit, ChangeEvent::lsn))
          .containsExactlyElementsOf(Lists.transform(rows, ChangeEvent::lsn));
    }
  }

  @Test
  void aTransactionPastTheBudgetLeavesTheHeapAndCanBeReadTwice() {
    Assembler assembler = new Assembler(10_000);
    for (int key = 1; key <= 20_000; key++) {
      assembler.add(List.of(FakeTable.event(SHAPE, Origin.WRITE, "p", new Hlc(1), key, key, key)));
    }

    assertThat(assembler.release(Hlc.MIN)).isEmpty();
    Commit commit = assembler.release(new Hlc(1)).get(0);

    assertThat(commit.weight()).isLessThanOrEqualTo(10_000);
    for (int pass = 0; pass < 2; pass++) {
      assertThat(Lists.newArrayList(Iterables.transform(commit, FakeTable::key)))
          .isEqualTo(IntStream.rangeClosed(1, 20_000).boxed().toList());
    }
  }
}
