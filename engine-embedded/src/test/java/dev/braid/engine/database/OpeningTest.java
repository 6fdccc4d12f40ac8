package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.IMAGES;
import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.assertFails;
import static dev.braid.engine.database.Sandbox.drain;
import static dev.braid.engine.database.Sandbox.together;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.core.Scope;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.changelog.ChangeQuery;
import dev.braid.engine.commit.RowScan;
import dev.braid.engine.table.ColumnDefinition;
import dev.braid.engine.table.KeyRange;
import dev.braid.engine.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpeningTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "jdbc:braid:",
        "jdbc:braid:mem:",
        "jdbc:braid:disk:x",
        "jdbc:braid:file: ",
        "jdbc:braid:mem:x;a=b"
      })
  void aBadUrlIsRefusedWithAdvice(String url) {
    assertFails("08001", "URL", () -> Database.open(url));
  }

  @Test
  void aFileIsNotTakenForADatabase() throws IOException {
    Path file = Files.writeString(directory.resolve("notes.txt"), "mine");
    assertFails("08004", "it is a file", () -> Database.open("jdbc:braid:file:" + file));
    assertThat(file).hasContent("mine");
  }

  @Test
  void someoneElsesDirectoryIsLeftAlone() throws IOException {
    Files.writeString(directory.resolve("notes.txt"), "mine");
    assertFails(
        "08004", "not a Braid database", () -> Database.open("jdbc:braid:file:" + directory));
    assertThat(directory.toFile().list()).containsExactly("notes.txt");
  }

  @Test
  void aNewerFormatIsRefusedByName() throws IOException {
    new Sandbox(directory).close();
    Files.writeString(directory.resolve("BRAID"), "Braid database, format 3\n");
    assertFails("08004", "format 3", () -> Database.open("jdbc:braid:file:" + directory));
  }

  @Test
  void aDatabaseThatLostItsFilesIsNotStartedAfresh() throws IOException {
    new Sandbox(directory).close();
    Files.delete(directory.resolve("CURRENT"));
    assertFails("08004", "damaged", () -> Database.open("jdbc:braid:file:" + directory));
  }

  @Test
  void allSpellingsOfADirectoryShareOneEngine() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("link"), directory);
    try (Sandbox box = new Sandbox(link.resolve("new/data"));
        Database other = Database.open("JDBC:Braid:file:" + directory + "/new/../new/./data/")) {
      box.create(T);
      assertThat(other.catalog().findTable(T)).isNotNull();
    }
  }

  @Test
  void aMemoryDatabaseOutlivesItsHandlesUntilItIsDropped() {
    try (Sandbox box = new Sandbox()) {
      box.create(T);
      box.put(1, "a", 2);
      box.restart();
      assertThat(box.rows(T)).containsExactly("1 a 2");

      Database.drop(box.url);
      assertFails("08003", "dropped", () -> box.rows(T));
      box.restart();
      assertThat(box.db.catalog().tables()).isEmpty();
    }
  }

  @Test
  void aSecondClockIsRefused() {
    try (Sandbox box = new Sandbox()) {
      assertFails("08004", "another clock", () -> Database.open(box.url, Clock.systemUTC()));
    }
  }

  @Test
  void closingUnderReadersAndWritersFailsThemCleanly() {
    for (int round = 0; round < 5; round++) {
      Sandbox box = new Sandbox(directory.resolve("round" + round));
      box.create(T);
      box.put(0, "a", 0);
      Table table = box.table(T);
      CaptureReader reader = box.reader(T);
      RowScan forgotten = box.db.begin().scan(table, List.of(KeyRange.ALL), false);
      List<Runnable> loops =
          List.of(
              () -> box.put(1, "b", 1),
              () -> box.rows(T),
              () -> drain(reader.scan(ChangeQuery.ALL, IMAGES)::next));
      CountDownLatch running = new CountDownLatch(loops.size());
      together(
          loops.size() + 1,
          number -> {
            if (number == loops.size()) {
              Uninterruptibles.awaitUninterruptibly(running);
              box.close();
              return;
            }
            assertFails(
                "08003",
                "closed",
                () -> {
                  running.countDown();
                  while (true) {
                    loops.get(number).run();
                  }
                });
          });
      assertFails("08003", "closed", forgotten::next);
      forgotten.close();
    }
  }

  @Test
  void everythingSurvivesARestart() {
    try (Sandbox box = new Sandbox(directory)) {
      box.create(T, Map.of("SALT_BUCKETS", "2", "NOTE", "kept"));
      box.db
          .definitions()
          .addColumns(
              T,
              List.of(
                  new ColumnDefinition(
                      "F", "C", DataType.parse("DECIMAL(5,2)"), -1, false, true, 7)),
              false);
      box.db.definitions().dropCdc("T_CDC", T, false);
      box.db.definitions().createCdc("C", T, Set.of(Scope.POST), Map.of("X", "y"), false);
      box.put(1, "a", 2);
      box.db.split(T, List.of(5));
      box.put(9, "b", 3);
      box.reader(T).hold("group", box.db.resolved());
      Supplier<List<Object>> everything =
          () -> {
            Table table = box.table(T);
            return List.of(
                table.history().versions(),
                table.properties().all(),
                table.cdcs(),
                box.partitions(T),
                box.rows(T),
                box.changes(),
                box.reader(T).holds());
          };
      List<Object> before = everything.get();

      box.restart();

      assertThat(everything.get()).isEqualTo(before);
      box.put(3, "c", 4);
      assertThat(box.rows(T)).contains("3 c 4 7.00");
      assertFails("23018", "F.C", () -> box.put(3, "c", 4, null));
      assertThat(box.events(T)).extracting(PackedEvent::lsn).containsExactly(1L, 2L, 3L);
    }
  }

  @Test
  void timestampsRiseThroughAClockThatJumpsBackAndARestart() {
    try (Sandbox box = new Sandbox(directory)) {
      box.create(T);
      box.put(1, "a", 1);
      box.pass(Duration.ofHours(1));
      Hlc promised = box.db.resolved();
      assertThat(promised.toInstant()).isEqualTo(box.db.clock().instant());

      box.pass(Duration.ofDays(-1));
      box.restart();
      box.put(1, "b", 2);
      box.put(1, "c", 3);

      List<Hlc> times = box.events(T).stream().map(PackedEvent::timestamp).toList();
      assertThat(List.of(times.get(0), promised, times.get(1), times.get(2)))
          .isSorted()
          .doesNotHaveDuplicates();
      assertThat(box.db.resolved()).isGreaterThanOrEqualTo(times.get(2));
    }
  }
}
