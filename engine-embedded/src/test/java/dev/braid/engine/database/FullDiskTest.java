package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.U;
import static dev.braid.engine.database.Sandbox.column;
import static dev.braid.engine.database.Sandbox.key;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.braid.engine.error.EngineException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A real disk that fills: a small file system in a namespace of the child's own. */
@Timeout(180)
@EnabledOnOs(OS.LINUX)
class FullDiskTest {
  @TempDir Path folder;

  /** What the database has done before, which decides what fails first. */
  enum Past {
    /** There is no journal yet, and nothing to flush. */
    RESTARTED,
    /** The journal must grow. */
    WRITTEN,
    /** The journal has its full size, and would take a write. */
    WORN
  }

  /** Fills its disk, and makes room again. It prints what has failed, or "done". */
  static final class Tenant {
    private final Path disk;
    private final Sandbox box;
    private final Random random = new Random(1);
    private int commits;
    private int written;

    private Tenant(Path disk) {
      this.disk = disk;
      box = new Sandbox(disk.resolve("data"));
    }

    public static void main(String[] arguments) {
      try {
        new Tenant(Path.of(arguments[0])).run(Past.valueOf(arguments[1]), Path.of(arguments[2]));
      } catch (Throwable e) {
        e.printStackTrace(System.out);
      }
      Runtime.getRuntime().halt(0);
    }

    private void run(Past past, Path kept) throws IOException {
      box.create(T);
      box.create(U, Map.of(), List.of(key("K", "BIGINT", 0, false), column("A", "VARCHAR")));
      commit();
      if (past == Past.RESTARTED) {
        box.restart();
      }
      while (past == Past.WORN && written < 150 << 20) {
        overwrite();
      }
      Path ballast = disk.resolve("ballast");
      try (OutputStream out = Files.newOutputStream(ballast)) {
        assertThatThrownBy(() -> forever(() -> out.write(new byte[1 << 16])))
            .isInstanceOf(IOException.class);
      }
      Sandbox.assertFails("58030", "The disk is full", this::commit);
      Sandbox.assertFails("58030", "", () -> box.db.backUp("none", false));
      box.pass(Duration.ofSeconds(5));
      assertThat(box.rows(T)).hasSize(commits);
      assertThat(box.events(T)).hasSize(commits);

      try (Sandbox crashed =
          new Sandbox(Copies.of(disk.resolve("data"), Path.of(kept + "-full")))) {
        assertThat(crashed.events(T)).hasSizeBetween(commits, commits + 1);
      }

      Files.delete(ballast);
      soon(this::commit);
      commit();
      assertThat(box.events(T)).hasSize(commits);

      // A flush may have failed, and RocksDB takes some seconds to try it again.
      soon(() -> box.db.backUp(kept.toString(), true));
      box.restart();
      assertThat(box.replayed(T)).hasSize(commits).isEqualTo(box.rows(T));
      System.out.println("done " + commits);
    }

    private static void soon(Runnable work) {
      await()
          .pollInSameThread()
          .atMost(Duration.ofSeconds(60))
          .ignoreException(EngineException.class)
          .untilAsserted(work::run);
    }

    private void commit() {
      byte[] noise = new byte[150_000];
      random.nextBytes(noise);
      box.put(commits, Base64.getEncoder().encodeToString(noise), commits);
      commits++;
    }

    /** Wears the journal, and leaves little in the tables' files. */
    private void overwrite() {
      box.commit(transaction -> box.upsert(transaction, U, 1, "x".repeat(200_000)));
      written += 200_000;
    }

    private interface Work<E extends Exception> {
      void run() throws E;
    }

    private static <E extends Exception> void forever(Work<E> work) throws E {
      while (true) {
        work.run();
      }
    }
  }

  private static List<String> onSmallDisk(Path disk) {
    return List.of(
        "bash",
        "-c",
        "exec unshare -rm sh -c 'mount -t tmpfs -o size=320m tmpfs \"$0\" && exec \"$@\"' \"$0\" \"$@\"",
        disk.toString());
  }

  @Test
  void writesFailClearlyWhileReadsGoOnAndResumeOnceThereIsSpace() throws Exception {
    Path disk = Files.createDirectory(folder.resolve("disk"));
    List<String> probe = new ArrayList<>(onSmallDisk(disk));
    probe.add("true");
    assumeTrue(
        new ProcessBuilder(probe).start().waitFor() == 0,
        "unshare is missing, or may not mount a tmpfs in a user namespace.");

    Map<Path, Process> tenants = new LinkedHashMap<>();
    try {
      for (Past past : Past.values()) {
        Path kept = folder.resolve("kept-" + past);
        tenants.put(
            kept,
            Jvms.start(
                onSmallDisk(disk),
                folder,
                Tenant.class,
                disk.toString(),
                past.name(),
                kept.toString()));
      }
      for (Map.Entry<Path, Process> tenant : tenants.entrySet()) {
        String output =
            new String(tenant.getValue().getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(output).as("%s", tenant.getKey()).matches("done \\d+");
        try (Sandbox box = new Sandbox(tenant.getKey())) {
          assertThat("done " + box.events(T).size()).isEqualTo(output);
        }
      }
    } finally {
      tenants.values().forEach(Process::destroyForcibly);
    }
  }
}
