package dev.braid.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The journal with small files, a RocksDB that flushes when it likes, and losses of power. */
class JournalTest {
  private static final int FILE_BYTES = 2000;

  @TempDir Path folder;

  /** The text of each acknowledged write, by its number less one. */
  private final List<String> acknowledged = new ArrayList<>();

  private long flushed;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aCrashAtAnyPointKeepsEachAcknowledgedWriteAndNoPartOfAnother(long seed) throws Exception {
    Random random = new Random(seed);
    Path live = Files.createDirectory(folder.resolve("live"));
    try (Journal journal = new Journal(live, 0, FILE_BYTES, number -> number <= flushed)) {
      for (int round = 0; round < 150; round++) {
        Map<String, byte[]> before = contents(live);
        journal.begin();
        StringBuilder text = new StringBuilder();
        for (int pieces = random.nextInt(3); pieces > 0; pieces--) {
          journal.append(piece(random, text));
        }
        if (random.nextInt(5) == 0) {
          assertThat(replayed(live)).isEqualTo(unflushed());
          continue;
        }
        journal.finish(piece(random, text));
        List<String> without = unflushed();
        acknowledged.add(text.toString());

        assertThat(replayed(live)).isEqualTo(unflushed());
        assertThat(replayed(torn(before, contents(live), random))).isIn(without, unflushed());
        if (random.nextInt(8) == 0) {
          flushed += random.nextInt(unflushed().size() + 1);
        }
      }
    }
    assertThat(contents(live).values().stream().mapToInt(file -> file.length).sum())
        .as("the files were written over")
        .isLessThan(acknowledged.stream().mapToInt(String::length).sum());
  }

  @Test
  void aWriteThatWasMadeAnewInTheOtherFileReplacesOneWhoseSyncFailed() throws Exception {
    try (JournalFile older = new JournalFile(folder.resolve("JOURNAL-B"));
        JournalFile newer = new JournalFile(folder.resolve("JOURNAL-A"))) {
      older.append(1, List.of(edit("first")), true);
      older.append(2, List.of(edit("failed")), true);
      newer.append(2, List.of(edit("second")), true);
    }
    assertThat(replayed(folder)).containsExactly("first", "second");
  }

  @Test
  void noWriteIsReplayedAcrossAHole() throws Exception {
    try (JournalFile file = new JournalFile(folder.resolve("JOURNAL-A"))) {
      file.append(2, List.of(edit("second")), true);
    }
    assertThat(replayed(folder)).isEmpty();
  }

  private List<String> unflushed() {
    return List.copyOf(acknowledged.subList((int) flushed, acknowledged.size()));
  }

  /** Sizes repeat, so that new frames often end just where old ones begin. */
  private static List<Edit> piece(Random random, StringBuilder text) {
    String value =
        Character.toString('a' + random.nextInt(26)).repeat(random.nextBoolean() ? 100 : 216);
    text.append(value);
    return List.of(edit(value));
  }

  private static Edit edit(String value) {
    return new Edit(Edit.Kind.PUT, Family.ROWS, new byte[] {1}, value.getBytes(UTF_8));
  }

  private List<String> replayed(Path directory) throws Exception {
    List<String> writes = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    long reached =
        Journal.replay(
            directory,
            flushed,
            (edits, endsWrite) -> {
              edits.get().forEach(edit -> text.append(new String(edit.value(), UTF_8)));
              if (endsWrite) {
                writes.add(text.toString());
                text.setLength(0);
              }
            });
    assertThat(reached).isEqualTo(flushed + writes.size());
    return writes;
  }

  private static Map<String, byte[]> contents(Path directory) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    for (String name : List.of("JOURNAL-A", "JOURNAL-B")) {
      Path file = directory.resolve(name);
      files.put(name, Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
    }
    return files;
  }

  /** What a disk may hold if the power fails before a sync: each sector is the old or the new. */
  private Path torn(Map<String, byte[]> before, Map<String, byte[]> after, Random random)
      throws IOException {
    Path directory = Files.createDirectories(folder.resolve("torn"));
    for (String name : after.keySet()) {
      byte[] bytes = after.get(name).clone();
      byte[] old = Arrays.copyOf(before.get(name), bytes.length);
      for (int at = 0; at < bytes.length; at += 128) {
        if (random.nextInt(4) == 0) {
          System.arraycopy(old, at, bytes, at, Math.min(128, bytes.length - at));
        }
      }
      Files.write(directory.resolve(name), bytes);
    }
    return directory;
  }
}
