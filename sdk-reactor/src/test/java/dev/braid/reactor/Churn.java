package dev.braid.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.ChangeEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Concurrent writers on {@code ORDERS}, while its partitions are split and merged at random. */
public final class Churn {
  public static final int KEYS = 40;

  private final TestDatabase db;
  private final NavigableSet<Integer> boundaries = new TreeSet<>();
  private final SplittableRandom random;

  public Churn(TestDatabase db, long seed) {
    this.db = db;
    this.random = new SplittableRandom(seed);
  }

  /** Returns when three writers have each made so many commits, and so many reshapes are done. */
  public void run(int commits, int reshapes) {
    AtomicInteger done = new AtomicInteger();
    List<CompletableFuture<?>> tasks = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      SplittableRandom own = random.split();
      tasks.add(
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(0, commits)
                      .forEach(
                          n -> {
                            commit(own);
                            // Spread over the writes, which go on in the other threads meanwhile.
                            int count = done.incrementAndGet();
                            if (count * reshapes / (3 * commits)
                                != (count - 1) * reshapes / (3 * commits)) {
                              reshape();
                            }
                          }),
              task -> new Thread(task).start()));
    }
    tasks.forEach(CompletableFuture::join);
  }

  private void commit(SplittableRandom own) {
    if (own.nextInt(8) == 0) {
      db.run("DELETE FROM orders WHERE id = " + own.nextInt(KEYS));
    } else {
      db.transaction(
          own.ints(own.nextInt(1, 5), 0, KEYS)
              .mapToObj(id -> TestDatabase.upsert(id, own.nextInt(1_000_000)))
              .toArray(String[]::new));
    }
  }

  private synchronized void reshape() {
    int key = random.nextInt(1, KEYS);
    Integer boundary = boundaries.ceiling(key);
    if (boundary != null && (boundary == key || random.nextInt(3) == 0)) {
      boundaries.remove(boundary);
      db.run("ALTER TABLE orders MERGE (" + (boundary - 1) + "), (" + boundary + ")");
    } else {
      boundaries.add(key);
      db.run("ALTER TABLE orders SPLIT AT (" + key + ")");
    }
  }

  /** Checks events against the engine's own account of the changes, the lineage and the table. */
  public static void check(TestDatabase db, List<ChangeEvent> events) {
    assertThat(events)
        .doesNotHaveDuplicates()
        .hasSize(db.query("SELECT COUNT(*) FROM orders_cdc", row -> row.getInt(1)).get(0));
    Map<Long, Long> copy = new HashMap<>();
    Map<String, Integer> first = new HashMap<>();
    Map<String, Integer> last = new HashMap<>();
    for (int i = 0; i < events.size(); i++) {
      ChangeEvent event = events.get(i);
      Long before = event.before() == null ? null : event.before().getLong("qty");
      assertThat(before)
          .as("each change of a row follows on from the last: %s", event)
          .isEqualTo(copy.get(TestDatabase.id(event)));
      TestDatabase.apply(event, copy);
      first.putIfAbsent(event.partitionId(), i);
      last.put(event.partitionId(), i);
    }
    assertThat(copy).isEqualTo(db.quantities());
    for (List<String> edge :
        db.query(
            "SELECT PARENT_PARTITION_ID, PARTITION_ID FROM SYSTEM.CDC_STREAM WHERE PARENT_PARTITION_ID IS NOT NULL",
            row -> List.of(row.getString(1), row.getString(2)))) {
      assertThat(last.getOrDefault(edge.get(0), -1))
          .as("a parent's changes come before its child's")
          .isLessThan(first.getOrDefault(edge.get(1), Integer.MAX_VALUE));
    }
  }
}
