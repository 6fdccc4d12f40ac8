package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.IMAGES;
import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.after;
import static dev.braid.engine.database.Sandbox.assertFails;
import static dev.braid.engine.database.Sandbox.column;
import static dev.braid.engine.database.Sandbox.drain;
import static dev.braid.engine.database.Sandbox.key;
import static dev.braid.engine.database.Sandbox.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.Origin;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.source.Page;
import dev.braid.core.time.Hlc;
import dev.braid.engine.changelog.SnapshotScan;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest extends InSandbox {
  private List<String> snapshot(Hlc asOf, String cursor) {
    try (SnapshotScan scan = box.reader(T).snapshot(asOf, cursor, IMAGES)) {
      return drain(scan::next).stream().map(Sandbox::after).toList();
    }
  }

  @ParameterizedTest
  @CsvSource({"1,0", "2,0", "3,4"})
  void eachRowComesOnceAsItWasWhateverHappensBetweenPages(
      int seed, int buckets, @TempDir Path directory) throws SQLException {
    Random random = new Random(seed);
    try (Sandbox disk = new Sandbox(directory)) {
      disk.create(T, Map.of("SALT_BUCKETS", "" + buckets));
      disk.commit(
          transaction ->
              random
                  .ints(300, 0, 300)
                  .forEach(key -> disk.upsert(transaction, T, key, "then", key)));
      List<String> expected = disk.rows(T);
      Cursor cursor = Cursor.after(disk.feed(T).now());

      List<String> seen = new ArrayList<>();
      for (int round = 0; !cursor.isDrained(); round++) {
        disturb(disk, random, round);
        Page page = disk.feed(T).read(read(cursor, 1 + random.nextInt(800), Partition.SNAPSHOT));
        // A reader may stop after any row, and go on from there.
        int taken = page.events().isEmpty() ? 0 : 1 + random.nextInt(page.events().size());
        page.events().subList(0, taken).forEach(event -> seen.add(after(event)));
        assertThat(page.events()).allMatch(event -> event.origin() == Origin.SNAPSHOT);
        cursor = taken == page.events().size() ? page.next() : page.cursors().apply(taken - 1);
      }

      assertThat(seen).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private static void disturb(Sandbox box, Random random, int round) {
    box.commit(
        transaction -> random.ints(4, 0, 300).forEach(key -> box.upsert(transaction, T, key, "1")));
    box.delete(random.nextInt(300));
    switch (round) {
      case 3 -> box.db.split(T, List.of(150));
      case 6 ->
          box.db.definitions().dropColumns(T, box.table(T).schema().columns().subList(2, 3), false);
      case 9 -> box.db.definitions().addColumns(T, List.of(column("B", "VARCHAR")), false);
      case 12 -> box.restart();
      default -> {}
    }
  }

  @Test
  void rowsFromBeforeTheCdcAndFromOlderSchemasAreIncluded() {
    box.create(T, Map.of(), List.of(key("K", "BIGINT", 0, false), column("A", "VARCHAR")));
    box.put(1, "a");
    box.put(2, "b");
    db.definitions().addColumns(T, List.of(column("B", "BIGINT")), false);
    box.capture(T);
    Hlc then = db.resolved();
    box.delete(2);

    assertThat(snapshot(then, "")).containsExactlyInAnyOrder("1 a null", "2 b null");
  }

  @Test
  void aSnapshotFailsOnlyIfChangesThatItStillNeedsHaveExpired() {
    box.create(T);
    List.of(1, 2, 3).forEach(box::put);
    Hlc then = db.resolved();
    box.put(2, "later");
    String cursor;
    try (SnapshotScan scan = box.reader(T).snapshot(then, "", IMAGES)) {
      scan.next();
      cursor = scan.cursor().toString();
    }
    box.pass(Duration.ofDays(8));
    db.compact(T);

    assertFails("72000", "expired", () -> snapshot(then, ""));
    assertThat(snapshot(then, cursor)).containsExactly("1 null null", "3 null null");
    assertFails("22023", "this timestamp", () -> snapshot(db.resolved(), cursor));
  }

  @Test
  void impossibleRequestsAreRefused() {
    box.create(T);
    assertFails("22023", "still to come", () -> snapshot(Hlc.MAX, ""));
    assertFails("72000", "expired", () -> snapshot(Hlc.MIN, ""));
    assertFails("22023", "not one of a snapshot", () -> snapshot(db.resolved(), "no cursor"));
    assertFails("22023", "format 8", () -> snapshot(db.resolved(), "C" + "A".repeat(39)));
  }
}
