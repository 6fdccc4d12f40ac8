package dev.braid.engine.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Ints;
import dev.braid.engine.error.EngineException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
  private static final int KEYS = 200;

  @TempDir Path folder;

  private static byte[] key(int number) {
    return Layout.row(1, Ints.toByteArray(number));
  }

  private static void fill(Batch batch, int value, int bytes) {
    for (int i = 0; i < KEYS; i++) {
      batch.put(Family.ROWS, key(i), Arrays.copyOf(Ints.toByteArray(value), bytes));
    }
  }

  private static List<Integer> scan(Store store, Family family) {
    List<Integer> values = new ArrayList<>();
    try (View view = store.view()) {
      Entries entries = view.entries(family, Layout.table(1), Layout.table(2));
      for (boolean more = entries.first(); more; more = entries.next()) {
        values.add(Ints.fromByteArray(entries.value()));
      }
    }
    return values;
  }

  @Test
  void everyKindOfReadSeesAWriteAsSoonAsItHasReturned() {
    try (Store store = Store.inMemory()) {
      for (int i = 0; i < 600; i++) {
        int round = i;
        store.write(batch -> fill(batch, round, 4));
        byte[] last = key(KEYS - 1);
        int seen =
            switch (round % 3) {
              case 0 -> Ints.fromByteArray(store.get(Family.ROWS, last));
              case 1 -> Ints.fromByteArray(store.getAll(Family.ROWS, List.of(last)).get(0));
              default -> scan(store, Family.ROWS).get(KEYS - 1);
            };
        assertThat(seen).isEqualTo(round);
      }
    }
  }

  /** Closing does not flush, so to open again is to recover as after a crash. */
  @ParameterizedTest
  @ValueSource(ints = {4, 10_000})
  void editsThatWereTakenBackStaySoInRecovery(int bytes) {
    try (Store store = Store.open(folder)) {
      store.write(
          batch -> {
            fill(batch, 1, bytes);
            assertThatThrownBy(() -> batch.allOrNothing(() -> fillAndFail(batch, bytes)));
            batch.delete(Family.ROWS, key(0));
          });
      assertThatThrownBy(() -> store.write(batch -> fillAndFail(batch, bytes)));
      assertThat(scan(store, Family.ROWS)).hasSize(KEYS - 1).containsOnly(1);
    }
    try (Store store = Store.open(folder)) {
      assertThat(scan(store, Family.ROWS)).hasSize(KEYS - 1).containsOnly(1);
    }
  }

  private static void fillAndFail(Batch batch, int bytes) {
    fill(batch, 2, bytes);
    throw new IllegalStateException();
  }

  @Test
  void allFamiliesAreRecoveredAlikeOnceTheJournalHasBeenWrittenOver() {
    int rounds = 400;
    try (Store store = Store.open(folder)) {
      for (int i = 0; i < rounds; i++) {
        int round = i;
        store.write(
            batch -> {
              fill(batch, round, 2200);
              batch.put(Family.INDEX, key(round), Ints.toByteArray(round));
            });
      }
    }
    assertThat(folder.resolve("JOURNAL-A").toFile().length()).isLessThan(100 << 20);
    try (Store store = Store.open(folder)) {
      assertThat(scan(store, Family.ROWS)).hasSize(KEYS).containsOnly(rounds - 1);
      assertThat(scan(store, Family.INDEX)).isEqualTo(IntStream.range(0, rounds).boxed().toList());
    }
  }

  /** A compaction begins with a flush of its own. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStoreThatClosesDuringACompactionKeepsEveryWriteInEveryFamily(boolean settled)
      throws Exception {
    Random random = new Random(1);
    for (int i = 0; i < 40; i++) {
      int round = i;
      Thread compacting;
      try (Store store = Store.open(folder)) {
        for (Family family : Family.values()) {
          assertThat(scan(store, family)).as("%s", family).hasSize(round);
        }
        store.write(
            batch ->
                List.of(Family.values())
                    .forEach(family -> batch.put(family, key(round), key(round))));
        compacting = new Thread(() -> compact(store));
        compacting.start();
        LockSupport.parkNanos(random.nextInt(3_000_000));
        store.write(batch -> batch.put(Family.META, Layout.table(2), Ints.toByteArray(round)));
        if (settled) {
          store.settle();
        }
      }
      compacting.join();
    }
  }

  private static void compact(Store store) {
    try {
      store.reclaim(Family.ROWS, Layout.table(1), Layout.table(2));
    } catch (EngineException closed) {
      assertThat(closed).hasMessageContaining("closed");
    }
  }

  @Test
  void aWriterThatIsInterruptedStillWrites() {
    try (Store store = Store.open(folder)) {
      Thread.currentThread().interrupt();
      store.write(batch -> fill(batch, 1, 4));
      assertThat(Thread.interrupted()).isTrue();
      store.write(batch -> fill(batch, 2, 4));
      assertThat(scan(store, Family.ROWS)).containsOnly(2);
    }
  }
}
