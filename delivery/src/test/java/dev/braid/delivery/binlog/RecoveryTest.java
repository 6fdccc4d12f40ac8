package dev.braid.delivery.binlog;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.upsert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.schema.TableSchema;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.binlog.file.BinlogFiles;
import dev.braid.delivery.binlog.file.Place;
import dev.braid.delivery.binlog.file.Rotation;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RecoveryTest extends BinlogFixture {
  private Path file(int number) {
    return directory.resolve(Place.nameOf(number));
  }

  private List<ChangeBatch> batchesAfter(Position position) {
    return stream
        .from(Start.after(position))
        .untilNow()
        .commitBatches()
        .collectList()
        .block(PATIENCE);
  }

  /** Takes the directory up as a restart does, and writes the rest of the stream. */
  private void catchUp(
      Rotation rotation, Function<Position, List<ChangeBatch>> reader, List<TableSchema> history)
      throws IOException {
    try (BinlogFiles files = BinlogFiles.open(directory)) {
      Position from = files.tip().position();
      try (Transcript transcript =
          new Transcript(files, rotation, from, history, false, () -> false)) {
        for (ChangeBatch batch : reader.apply(from)) {
          transcript.add(batch);
        }
        assertThat(transcript.publish()).isNotNull();
      }
    }
  }

  @Test
  void aCrashAtAnyByteOfTheTailEndsInTheSameBytes() throws Exception {
    drain();
    int begun = (int) Files.size(file(1));
    db.run("CREATE TABLE t (id INTEGER PRIMARY KEY)");
    db.transaction(upsert(1, 1), "UPSERT INTO t VALUES (1)");
    db.run("ALTER TABLE t ADD n INTEGER", "DROP TABLE t", upsert(1, 2));
    drain().assertEquals(db.dataSource());
    byte[] whole = Files.readAllBytes(file(1));
    List<TableSchema> history = stream.schemas().block(PATIENCE);
    Map<Position, List<ChangeBatch>> read = new HashMap<>();

    for (int length = begun; length <= whole.length; length++) {
      // A disk may also leave zeros after what it has written.
      Files.write(file(1), Arrays.copyOf(Arrays.copyOf(whole, length), length + length % 2 * 2000));
      catchUp(
          new Rotation(1 << 20, Duration.ofDays(1)),
          from -> read.computeIfAbsent(from, this::batchesAfter),
          history);

      assertThat(Files.readAllBytes(file(1))).as("after a crash at %s", length).isEqualTo(whole);
    }
    assertThat(read).hasSize(6);
  }

  @Test
  void theFilesOverruleACheckpointThatIsAheadOrBehind() throws Exception {
    db.write(1, 2, 3);
    drain();
    byte[] whole = Files.readAllBytes(file(1));

    Files.write(file(1), Arrays.copyOf(whole, whole.length - 1));
    drain();
    assertThat(file(1)).hasBinaryContent(whole);

    stream.group("binlog").seek(Start.earliest()).block(PATIENCE);
    Files.write(file(1), new byte[] {1, 2, 3}, StandardOpenOption.APPEND);
    drain();
    assertThat(file(1)).hasBinaryContent(whole);
  }

  @Test
  void aCrashInARotationLosesAndRepeatsNothing() throws Exception {
    Binlog binlog = Binlog.in(directory).fileSize(4096);
    drain(stream, binlog);
    byte[] state = Files.readAllBytes(directory.resolve("braid.state"));
    db.writeRange(0, 10, 1000);
    db.write(1, 2);
    drain(stream, binlog);
    byte[] first = Files.readAllBytes(file(1));
    byte[] second = Files.readAllBytes(file(2));

    for (int length : List.of(0, 3, 60, second.length)) {
      Files.write(directory.resolve("braid.state"), state);
      Files.write(file(2), Arrays.copyOf(second, length));
      Files.write(file(3), second);
      drain(stream, binlog);

      assertThat(Copy.files(directory)).containsExactly(file(1), file(2));
      assertThat(file(1)).hasBinaryContent(first);
      assertThat(file(2)).hasBinaryContent(second);
    }
  }

  @Test
  void aBeginningThatWasCutShortIsShownToNobodyAndMadeAgain() throws Exception {
    db.writeRange(0, 3000, 500);
    ChangeStream rows = stream.from(Start.snapshot());
    Position start = rows.position().block(PATIENCE);
    try (BinlogFiles files = BinlogFiles.open(directory);
        Transcript transcript =
            new Transcript(
                files,
                new Rotation(4096, Duration.ofDays(1)),
                start,
                stream.schemas().block(PATIENCE),
                false,
                () -> false)) {
      for (ChangeBatch batch :
          rows.from(Start.after(start))
              .commitBatches()
              .filter(batch -> batch.size() > 0)
              .take(2)
              .toIterable()) {
        transcript.add(batch);
      }
      assertThat(transcript.publish()).isNull();
      assertThat(files.tip()).isNull();
      assertThat(file(2)).exists();
    }

    drain(rows, Binlog.in(directory));

    Copy.of(directory).assertEquals(db.dataSource());
  }

  @Test
  void aTransactionPastTheHighestPositionIsRefusedAndLeavesNoPart() throws Exception {
    drain();
    db.write(1);
    db.writeRange(10, 1000, 1000);
    List<TableSchema> history = stream.schemas().block(PATIENCE);

    assertThatThrownBy(
            () ->
                catchUp(
                    new Rotation(4096, Duration.ofDays(1), 500_000), this::batchesAfter, history))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("does not fit in a file");

    assertThat(Copy.of(directory).rows("braid.ORDERS")).hasSize(1);
    drain().assertEquals(db.dataSource());
  }

  @Test
  void nothingIsCutThatTheStreamCannotGiveAgain() throws Exception {
    db.run("CREATE CHANGE STREAM brief ON * WITH (RETENTION = '1h')");
    ChangeStream brief = braid.stream("brief");
    db.write(1, 2, 3);
    drain(brief, Binlog.in(directory));
    byte[] damaged = Files.readAllBytes(file(1));
    damaged[damaged.length - 300] ^= 1;
    Files.write(file(1), damaged);
    db.moveClock(Duration.ofHours(2));

    assertThatThrownBy(() -> drain(brief, Binlog.in(directory)))
        .isInstanceOf(ChangesExpiredException.class);

    assertThat(file(1)).hasBinaryContent(damaged);
  }

  @Test
  void aDirectoryThatIsAnothersIsLeftAlone() throws Exception {
    Files.writeString(file(7), "MySQL's own");
    assertThatThrownBy(this::drain).hasMessageContaining("no record of");
    Files.delete(file(7));
    drain();

    assertThatThrownBy(() -> drain(braid.stream("orders_cdc"), Binlog.in(directory)))
        .hasMessageContaining("the binlog of another stream, S");
    try (Delivery running = Delivery.start(stream, "first", Binlog.in(directory))) {
      assertThatThrownBy(this::drain).hasMessageContaining("Another binlog is being written");
      assertThat(running.status().lastError()).isNull();
    }
    Path state = directory.resolve("braid.state");
    Files.writeString(state, Files.readString(state).replace("binlog1.", "binlog2."));
    assertThatThrownBy(this::drain).hasMessageContaining("it has format 2");
    assertThat(Copy.of(directory).log).hasSize(1);
  }

  @Test
  void aQuietStreamsFilesEndAndAreRemovedInTime() throws Exception {
    db.write(1);
    drain();
    db.moveClock(Duration.ofHours(25));
    drain();
    db.moveClock(Duration.ofDays(6));
    drain();
    assertThat(Copy.files(directory)).containsExactly(file(1), file(2));

    db.moveClock(Duration.ofDays(2));
    drain(stream, Binlog.in(directory).fileRetention(Duration.ofDays(30)));
    assertThat(file(1)).exists();
    db.write(2);
    drain(stream, Binlog.in(directory));

    assertThat(Copy.files(directory)).containsExactly(file(2), file(3));
  }
}
