package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.U;
import static dev.braid.engine.database.Sandbox.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Partition;
import dev.braid.core.time.Hlc;
import dev.braid.engine.error.EngineException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CrashTest {
  @TempDir Path directory;

  /** Commits to two tables until it is killed or a write fails, and prints what it was promised. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) throws IOException {
      Sandbox box = new Sandbox(Path.of(arguments[0]));
      String note = "x".repeat(Integer.parseInt(arguments[1]));
      int commits = box.events(U).size();
      try {
        while (true) {
          int number = commits + 1;
          box.commit(
              transaction -> {
                box.upsert(transaction, T, number % 10, note, number);
                box.upsert(transaction, U, 0, "count", number);
              });
          commits++;
          if (commits % 7 == 0) {
            box.db.split(T, List.of(commits % 10));
            box.db.merge(T, List.of(commits % 10 - 1), List.of(commits % 10));
          }
          // Sometimes further than the last commit lifted the ceiling.
          box.pass(Duration.ofMillis(commits % 2 == 0 ? 100 : 5000));
          System.out.println(commits + " " + box.db.resolved().value());
          if (commits == Integer.parseInt(arguments[2])) {
            System.in.readAllBytes();
          }
        }
      } catch (EngineException e) {
        box.pass(Duration.ofHours(1));
        System.out.println(
            e.sqlState() + " " + box.rows(U) + " " + box.events(U).size() + " " + commits);
        System.out.println(commits + " " + box.db.resolved().value());
      }
    }
  }

  @BeforeEach
  void createTables() {
    try (Sandbox box = new Sandbox(data())) {
      box.create(T);
      box.create(U);
    }
  }

  private Path data() {
    return directory.resolve("data");
  }

  private Process start(List<String> launcher, int noteBytes, int idleAfter) throws IOException {
    return Jvms.start(
        launcher, directory, Writer.class, data().toString(), "" + noteBytes, "" + idleAfter);
  }

  @Test
  void aKilledProcessLosesNoAcknowledgedCommitAndBreaksNoPromise() throws Exception {
    Random random = new Random(1);
    for (int round = 0; round < 3; round++) {
      // The first dies idle, when only the ceiling that it lifted keeps its promise.
      boolean idle = round == 0;
      Process writer = start(List.of(), 100, idle ? 1 : 0);
      try (BufferedReader output = writer.inputReader(UTF_8)) {
        List<String> lines = new ArrayList<>(Collections.singleton(output.readLine()));
        assertFails("08004", "another process", () -> Database.open("jdbc:braid:file:" + data()));
        for (int left = idle ? 0 : random.nextInt(100); left > 0; left--) {
          lines.add(output.readLine());
        }
        // Unlike the process's own method, this leaves its output to be read.
        writer.toHandle().destroyForcibly();
        writer.waitFor();
        output.lines().forEach(lines::add);
        assertRecovered(Iterables.getLast(lines));
      } finally {
        writer.destroyForcibly();
      }
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aWriteThatTheDiskRefusesChangesNothing() throws Exception {
    // 25 MB, which the write-ahead log reaches before its first flush.
    Process writer =
        start(List.of("bash", "-c", "ulimit -f 25000 && exec \"$@\"", "bash"), 400_000, 0);
    try (BufferedReader output = writer.inputReader(UTF_8)) {
      List<String> lines = output.lines().toList();
      writer.waitFor();

      assertThat(lines.get(lines.size() - 2)).matches("58030 \\[0 count (\\d+)] \\1 \\1");
      assertRecovered(Iterables.getLast(lines));
    } finally {
      writer.destroyForcibly();
    }
  }

  private void assertRecovered(String lastLine) {
    int acknowledged = Integer.parseInt(lastLine.substring(0, lastLine.indexOf(' ')));
    Hlc promised = new Hlc(Long.parseLong(lastLine.substring(lastLine.indexOf(' ') + 1)));
    // Its clock starts where the writer's did, which is before all that the writer promised.
    try (Sandbox box = new Sandbox(data())) {
      assertThat(box.db.resolved()).isGreaterThanOrEqualTo(promised);
      List<PackedEvent> counts = box.events(U);
      assertThat(counts).hasSizeBetween(acknowledged, acknowledged + 1);
      assertThat(box.events(T).stream().map(PackedEvent::timestamp).toList())
          .isEqualTo(counts.stream().map(PackedEvent::timestamp).toList())
          .isSorted()
          .doesNotHaveDuplicates();
      assertThat(Iterables.getLast(counts).lsn()).isEqualTo(2L * counts.size());
      assertThat(box.rows(U)).containsExactly("0 count " + counts.size());
      assertThat(box.replayed(T)).isEqualTo(box.rows(T));
      List<Partition> open = box.openPartitions();
      for (int i = 0; i < open.size(); i++) {
        assertThat(open.get(i).endKey()).isEqualTo(open.get((i + 1) % open.size()).startKey());
      }
    }
  }
}
