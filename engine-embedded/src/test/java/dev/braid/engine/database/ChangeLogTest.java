package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.U;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.time.Hlc;
import dev.braid.engine.changelog.ChangeQuery;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeLogTest extends InSandbox {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void everyQueryGivesWhatFilteringTheWholeLogGives(int seed) {
    Random random = new Random(seed);
    box.create(T);
    box.create(U);
    writeHistory(random);
    List<PackedEvent> all = box.events(T);
    List<Partition> partitions = box.partitions(T);
    assertThat(all).extracting(PackedEvent::lsn).isSorted().doesNotHaveDuplicates();
    assertThat(box.replayed(T)).isEqualTo(box.rows(T));

    Supplier<PackedEvent> any = () -> all.get(random.nextInt(all.size()));
    for (int round = 0; round < 300; round++) {
      Set<String> ids =
          random.nextInt(4) == 0
              ? null
              : random
                  .ints(1 + random.nextInt(3), 0, partitions.size())
                  .mapToObj(i -> partitions.get(i).id())
                  .collect(Collectors.toSet());
      PackedEvent from = any.get();
      Cursor after =
          List.of(
                  Cursor.after(Hlc.MIN),
                  Cursor.after(from.timestamp()),
                  Cursor.at(from.timestamp(), from.lsn()))
              .get(random.nextInt(3));
      ChangeQuery query =
          new ChangeQuery(
              ids,
              after,
              random.nextBoolean() ? Hlc.MAX : any.get().timestamp(),
              random.nextInt(3) > 0 ? 0 : any.get().lsn() + random.nextInt(2),
              random.nextInt(3) > 0 ? Long.MAX_VALUE : any.get().lsn() + random.nextInt(2),
              random.nextBoolean());
      List<Long> expected =
          all.stream().filter(event -> matches(query, event)).map(PackedEvent::lsn).toList();

      assertThat(box.events(T, query).stream().map(PackedEvent::lsn).toList())
          .as("%s", query)
          .isEqualTo(query.reverse() ? Lists.reverse(expected) : expected);
    }
  }

  /** Small and large commits, through one partition, then many, and then one again. */
  private void writeHistory(Random random) {
    for (int phase = 0; phase < 12; phase++) {
      for (int commit = 0; commit < 40; commit++) {
        int rows = commit == 0 ? 150 : 1;
        String note = "x".repeat(commit == 0 ? 2000 : 1);
        box.commit(
            transaction ->
                random
                    .ints(rows, 0, 600)
                    .forEach(
                        key -> box.upsert(transaction, key % 7 == 0 ? U : T, key, note, rows)));
        box.pass(Duration.ofMillis(random.nextInt(3)));
      }
      if (phase < 5) {
        db.split(T, List.of(100 * (phase + 1)));
      } else if (phase < 10) {
        db.merge(T, List.of(0), List.of(100 * (phase - 4)));
      }
    }
  }

  private static boolean matches(ChangeQuery query, PackedEvent event) {
    return (query.partitions() == null || query.partitions().contains(event.partitionId()))
        && !query.after().covers(event.version(), event.lsn())
        && event.timestamp().compareTo(query.upTo()) <= 0
        && event.lsn() >= query.minLsn()
        && event.lsn() <= query.maxLsn();
  }

  @Test
  void unknownPartitionsAndImpossibleBoundsMatchNothing() {
    box.create(T);
    box.put(1, "a", 1);
    Cursor start = Cursor.after(Hlc.MIN);

    assertThat(
            box.events(
                T,
                ChangeQuery.between(
                    Set.of("nope", "0".repeat(32), "f".repeat(32)), start, Hlc.MAX)))
        .isEmpty();
    assertThat(box.events(T, ChangeQuery.between(null, Cursor.after(Hlc.MAX), Hlc.MAX))).isEmpty();
    assertThat(box.events(T, ChangeQuery.between(null, start, new Hlc(-5)))).isEmpty();
    assertThat(box.events(T, new ChangeQuery(null, start, Hlc.MAX, 0, -1, true))).isEmpty();
    assertThat(box.events(T, ChangeQuery.between(null, Cursor.at(new Hlc(-5), -9), Hlc.MAX)))
        .hasSize(1);
  }
}
