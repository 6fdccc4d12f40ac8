package dev.braid.engine.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.braid.core.jdbc.Sql;
import dev.braid.engine.jdbc.BraidDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Kills the engine at random moments. The properties crash.kills and crash.seed ask for more. */
@DisabledOnOs(OS.WINDOWS)
class RandomKillTest {
  private static final int KILLS = Integer.getInteger("crash.kills", 20);
  private static final long SEED = Long.getLong("crash.seed", 1);
  private static final int KILLS_PER_DATABASE = 10;

  private final Random random = new Random(SEED);
  private final Multiset<Chore> interrupted = EnumMultiset.create(Chore.class);
  @TempDir Path folder;
  private Path data;
  private long commits;

  @Test
  void everyAcknowledgedCommitIsThereWithItsEventsAndNothingElse() throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    Process next = Jvms.start(List.of(), temporary, Workload.class);
    int kills = 0;
    try {
      // A kill can fall between two statements, so a chore that none has hit gets more.
      for (; kills < KILLS || !missed().isEmpty(); kills++) {
        assertThat(kills).as("kills, with none in %s", missed()).isLessThan(KILLS + 50);
        if (kills % KILLS_PER_DATABASE == 0) {
          create(folder.resolve("data" + kills));
        }
        List<Chore> wanted = missed().isEmpty() ? List.of(Chore.values()) : missed();
        Chore chore = wanted.get(random.nextInt(wanted.size()));
        Process victim = next;
        next = Jvms.start(List.of(), temporary, Workload.class);
        try {
          // The next victim recovers the database itself.
          long acknowledged = kill(victim, chore);
          Path copy = Copies.of(data, folder.resolve("copy"));
          commits = Audit.check(copy, acknowledged);
          com.google.common.io.MoreFiles.deleteRecursively(
              copy, com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (AssertionError | SQLException | RuntimeException e) {
          throw new AssertionError("Kill " + kills + " of seed " + SEED + ", in " + chore, e);
        } finally {
          victim.destroyForcibly();
        }
      }
    } finally {
      next.destroyForcibly().waitFor();
    }
    System.out.println(kills + " kills, of which these fell inside a chore: " + interrupted);
    try (Stream<Path> left = Files.walk(temporary)) {
      assertThat(left.filter(file -> file.getFileName().toString().startsWith("librocksdb")))
          .hasSize(1);
    }
  }

  private List<Chore> missed() {
    return Stream.of(Chore.values()).filter(chore -> !interrupted.contains(chore)).toList();
  }

  private void create(Path directory) throws SQLException {
    data = directory;
    commits = 0;
    try (Sql sql = Sql.open(new BraidDataSource("jdbc:braid:file:" + data))) {
      for (String statement : Workload.SCHEMA) {
        sql.update(statement);
      }
    }
  }

  /** Kills within the time that the chore last took, and gives the last commit acknowledged. */
  private long kill(Process victim, Chore chore) throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>();
    try (Writer orders = victim.outputWriter(UTF_8);
        BufferedReader output = victim.inputReader(UTF_8)) {
      orders.write("jdbc:braid:file:" + data + "\n" + chore + "\n" + random.nextLong() + "\n");
      orders.flush();
      long began = 0;
      long took = 0;
      for (int starts = random.nextInt(2, 5); starts > 0; ) {
        String line = output.readLine();
        assertThat(line).matches("[-+]|\\d+");
        lines.add(line);
        if (line.equals("+")) {
          began = System.nanoTime();
          starts--;
        } else if (line.equals("-")) {
          took = System.nanoTime() - began;
        }
      }
      LockSupport.parkNanos((long) (random.nextDouble() * took * 0.8));
      // Unlike the process's own method, this leaves its output to be read.
      victim.toHandle().destroyForcibly();
      victim.waitFor();
      output.lines().forEach(lines::add);
    }
    assertThat(lines).allMatch(line -> line.matches("[-+]|\\d+"));
    if (lines.lastIndexOf("+") > lines.lastIndexOf("-")) {
      interrupted.add(chore);
    }
    return lines.stream()
        .filter(line -> line.matches("\\d+"))
        .mapToLong(Long::parseLong)
        .max()
        .orElse(commits);
  }
}
