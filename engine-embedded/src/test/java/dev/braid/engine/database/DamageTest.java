package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import dev.braid.engine.error.EngineException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to a file, the answers are right or there is an error. */
class DamageTest {
  private static final int ROWS = 60;

  @TempDir static Path folder;
  private static Path crashed;
  private static Path closed;
  private static List<List<String>> truth;
  private static int copies;

  /** The first has half of its commits in table files, and half in the journal alone. */
  @BeforeAll
  static void write() throws IOException {
    closed = folder.resolve("closed");
    try (Sandbox box = new Sandbox(closed)) {
      box.create(T);
      for (int key = 0; key < ROWS; key++) {
        box.put(key, "row " + key, key);
        if (key == ROWS / 2) {
          box.restart();
        }
      }
      truth = contents(box);
      crashed = copy(closed);
    }
  }

  private static List<List<String>> contents(Sandbox box) {
    return List.of(box.rows(T), box.changes());
  }

  private static Path copy(Path database) {
    try {
      return Copies.of(database, folder.resolve("copy" + copies++));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Path> files(Path database, String pattern) throws IOException {
    List<Path> files =
        MoreFiles.listFiles(database).stream()
            .filter(
                file ->
                    file.getFileName().toString().matches(pattern) && file.toFile().length() > 0)
            .sorted()
            .toList();
    assertThat(files).isNotEmpty();
    return files;
  }

  /** Null deletes the file. It says whether there was an error. */
  private static boolean isNoticed(Path file, byte[] damaged, String how) throws IOException {
    Path copy = copy(file.getParent());
    Path own = copy.resolve(file.getFileName());
    Files.delete(own);
    if (damaged != null) {
      Files.write(own, damaged);
    }
    try (Sandbox box = new Sandbox(copy)) {
      assertThat(contents(box)).as("%s %s", file.getFileName(), how).isEqualTo(truth);
      return false;
    } catch (EngineException e) {
      assertThat(e.sqlState()).as("%s %s: %s", file.getFileName(), how, e).isIn("08004", "XX001");
      assertThat(e).hasMessageContaining("damaged");
      return true;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "false, .*sst, 2",
    "true, JOURNAL.*, 10",
    "true, MANIFEST.*, 4",
    "false, MANIFEST.*, 10",
    "false, CURRENT, 3",
    "true, RECEIPT, 3"
  })
  void aFileThatIsAlteredCutOrDeletedNeverGivesAWrongAnswer(
      boolean crash, String pattern, int tries) throws IOException {
    Random random = new Random(1);
    for (Path file : files(crash ? crashed : closed, pattern)) {
      byte[] whole = Files.readAllBytes(file);
      assertThat(isNoticed(file, null, "deleted")).as("%s deleted", file).isTrue();
      assertThat(isNoticed(file, new byte[0], "emptied")).as("%s emptied", file).isTrue();
      for (int i = 0; i < tries; i++) {
        int place = random.nextInt(whole.length);
        isNoticed(file, Arrays.copyOf(whole, place), "cut at " + place);
        byte[] altered = whole.clone();
        altered[place] ^= (byte) (1 << random.nextInt(8));
        isNoticed(file, altered, "altered at " + place);
      }
    }
  }

  @Test
  void aRefusalChangesNoFileSoThatTheMissingOneCanBePutBack() throws IOException {
    Path copy = copy(crashed);
    Path journal = Iterables.getLast(files(copy, "JOURNAL.*"));
    Path away = Files.move(journal, folder.resolve("away"));
    assertFails("08004", "last commits are missing", () -> new Sandbox(copy).close());
    Files.move(away, journal);
    try (Sandbox box = new Sandbox(copy)) {
      assertThat(contents(box)).isEqualTo(truth);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"RECEIPT", "RECEIPT RESTORE", "BRAID"})
  void aSecondLostFileDoesNotHideALostJournal(String lost) throws IOException {
    Path copy = copy(crashed);
    Files.createFile(copy.resolve("RESTORE"));
    for (Path file : files(copy, "JOURNAL.*")) {
      Files.delete(file);
    }
    for (String name : Splitter.on(' ').split(lost)) {
      Files.delete(copy.resolve(name));
    }
    assertFails("08004", "it is damaged", () -> new Sandbox(copy).close());
  }

  @Test
  void whatIsLeftCanBeOpenedAsABackup() throws IOException {
    Path copy = copy(crashed);
    Files.delete(Iterables.getLast(files(copy, "JOURNAL.*")));
    assertFails("08004", "an empty file named SALVAGE", () -> new Sandbox(copy).close());
    Files.createFile(copy.resolve("SALVAGE"));
    try (Sandbox box = new Sandbox(copy)) {
      assertThat(box.replayed(T)).hasSize(ROWS / 2 + 1).isEqualTo(box.rows(T));
      assertFails("22023", "restored", () -> box.reader(T).lsns().cursorAfter(ROWS));
    }
  }
}
