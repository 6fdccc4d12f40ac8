package dev.braid.engine.database;

import static dev.braid.engine.Patience.await;
import static dev.braid.engine.database.Sandbox.T;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.Operation;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.type.DataType;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.table.ColumnDefinition;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commits that the database makes itself, beside writers and across kills. */
@Timeout(120)
class RowUpkeepTest extends InSandbox {
  private static final int ROWS = 3000;

  @TempDir Path directory;

  private static void fill(Sandbox box) {
    box.commit(
        transaction ->
            IntStream.range(0, ROWS).forEach(key -> box.upsert(transaction, T, key, "a", key)));
  }

  private static void addColumn(Sandbox box, ColumnDefinition.Formula using) {
    box.db
        .definitions()
        .addColumns(
            T,
            List.of(
                new ColumnDefinition(
                    "", "C", DataType.parse("BIGINT"), -1, false, true, null, using)),
            false);
  }

  private static long keyOf(Image row) {
    return (Long) row.keyValues().get(0);
  }

  /**
   * Unlike {@link Sandbox#replay}, it follows columns that come and go, and needs the last to be
   * cleared.
   */
  private static void assertReplayGivesTable(Sandbox box) {
    Map<Object, Map<String, Object>> copy = new TreeMap<>();
    for (PackedEvent event : box.events(T)) {
      Object key = event.key().get("K");
      assertThat(copy.containsKey(key)).isEqualTo(event.operation() != Operation.INSERT);
      if (event.isDelete()) {
        copy.remove(key);
      } else {
        Map<String, Object> row = copy.computeIfAbsent(key, unused -> new LinkedHashMap<>());
        event
            .schema()
            .columns()
            .forEach(column -> row.compute(column.name(), (name, old) -> event.after().get(name)));
      }
    }
    assertThat(
            copy.values().stream()
                .map(
                    row ->
                        row.values().stream()
                            .map(String::valueOf)
                            .collect(Collectors.joining(" "))))
        .containsExactlyElementsOf(box.rows(T));
  }

  @Test
  void writersThatRaceTheSweepSeeEachRowExpireOnceAndNeverFail() {
    box.create(T, Map.of("TTL", "1"));
    Sandbox.together(
        3,
        writer -> {
          Random random = new Random(writer);
          for (int i = 0; i < 300; i++) {
            int key = random.nextInt(20);
            if (writer == 0) {
              db.compact(T);
            }
            box.commit(
                transaction -> {
                  TableRow row = box.get(transaction, key);
                  box.pass(Duration.ofMillis(random.nextInt(100)));
                  box.upsert(transaction, T, key, "a", row == null ? 0 : (Long) row.get(2) + 1);
                });
          }
        });
    db.compact(T);

    assertThat(box.replayed(T)).isEqualTo(box.rows(T));
    assertThat(box.events(T))
        .anyMatch(event -> event.operation() == Operation.TTL_DELETE)
        .filteredOn(event -> event.operation() == Operation.INSERT)
        .allMatch(event -> event.after().get("B").equals(0L));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void writesGoOnDuringABackfillAndAreNeverOverwritten(boolean fails) {
    box.create(T);
    fill(box);
    List<CompletableFuture<Void>> writes = new ArrayList<>();
    Runnable alter =
        () ->
            addColumn(
                box,
                (row, written) -> {
                  if (keyOf(row) == 600 && writes.isEmpty()) {
                    writes.add(writeBetweenCommits());
                  }
                  return fails && keyOf(row) == ROWS - 1 ? null : keyOf(row);
                });
    if (fails) {
      Sandbox.assertFails("23018", "T.C", alter);
    } else {
      alter.run();
    }
    writes.get(0).join();

    String filled = fails ? "" : " ";
    assertThat(box.rows(T))
        .hasSize(ROWS)
        .contains(
            "-5 new 0" + filled + (fails ? "" : -5),
            "2000 mine 0" + filled + (fails ? "" : 42),
            "2001 theirs 2001" + filled + (fails ? "" : 2001));
    assertReplayGivesTable(box);
  }

  /** Returns once a write waits for the commit that is under way. */
  private CompletableFuture<Void> writeBetweenCommits() {
    CompletableFuture<Void> done = new CompletableFuture<>();
    Transaction transaction = db.begin();
    box.upsert(transaction, T, -5, "new", 0);
    box.upsert(transaction, T, 2000, "mine", 0, 42);
    box.upsert(transaction, T, 2001, "theirs");
    transaction.delete(box.table(T), box.keyOf(T, 2002));
    Thread writer =
        new Thread(
            () -> {
              transaction.commit();
              done.complete(null);
            });
    writer.start();
    await().until(() -> writer.getState() == Thread.State.WAITING);
    return done;
  }

  /** Says when it is in the middle of a sweep or a backfill, and then waits there to be killed. */
  static final class Victim {
    private Victim() {}

    public static void main(String[] arguments) {
      Sandbox box = new Sandbox(Path.of(arguments[0]));
      box.reader(T)
          .watch(
              false,
              () -> {
                if (box.events(T).size() > ROWS) {
                  System.out.println("halfway");
                  new CompletableFuture<Void>().join();
                }
              });
      if (arguments[1].equals("sweep")) {
        box.pass(Duration.ofMinutes(1));
        box.db.compact(T);
      } else {
        addColumn(box, (row, written) -> 1);
      }
    }
  }

  private Sandbox reopenedAfterKillDuring(String work) throws Exception {
    Path data = directory.resolve("data");
    try (Sandbox first = new Sandbox(data)) {
      first.create(T, work.equals("sweep") ? Map.of("TTL", "10") : Map.of());
      fill(first);
    }
    Process victim = Jvms.start(List.of(), directory, Victim.class, data.toString(), work);
    try (BufferedReader output = victim.inputReader(UTF_8)) {
      assertThat(output.readLine()).isEqualTo("halfway");
    } finally {
      victim.destroyForcibly().waitFor();
    }
    return new Sandbox(data);
  }

  @Test
  void aSweepThatIsKilledGoesOnAndGivesEachRowOneEvent() throws Exception {
    try (Sandbox reopened = reopenedAfterKillDuring("sweep")) {
      await().until(() -> reopened.events(T).size() >= 2 * ROWS);
      assertThat(reopened.events(T)).hasSize(2 * ROWS);
      assertThat(reopened.replayed(T)).isEmpty();
    }
  }

  @Test
  void aBackfillThatIsKilledIsTakenBack() throws Exception {
    try (Sandbox reopened = reopenedAfterKillDuring("backfill")) {
      await().until(() -> reopened.table(T).schema().columns().size() == 3);
      assertThat(reopened.events(T)).hasSize(ROWS + 2 * 512);
      assertReplayGivesTable(reopened);
    }
  }
}
