package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.U;
import static dev.braid.engine.database.Sandbox.assertFails;
import static dev.braid.engine.database.Sandbox.column;
import static dev.braid.engine.database.Sandbox.drain;
import static dev.braid.engine.database.Sandbox.key;
import static dev.braid.engine.database.Sandbox.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.event.PackedEvent;
import dev.braid.engine.commit.RowScan;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.table.KeyRange;
import dev.braid.engine.table.Limit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionTest extends InSandbox {
  @BeforeEach
  void createTable() {
    box.create(T);
  }

  @Test
  void writesAreSeenByTheirTransactionAloneUntilItCommits() {
    box.put(1, "a", 1);
    box.put(2, "b", 2);
    Transaction mine = db.begin();
    box.upsert(mine, T, 1, SKIP, 10);
    mine.delete(box.table(T), box.keyOf(T, 2));
    box.upsert(mine, T, 3, "c");
    box.put(4, "d", 4);

    assertThat(box.rows(T)).containsExactly("1 a 1", "2 b 2", "4 d 4");
    assertThat(box.rows(mine)).containsExactly("1 a 10", "3 c null", "4 d 4");
    mine.commit();
    assertThat(box.rows(T)).containsExactly("1 a 10", "3 c null", "4 d 4");
  }

  @Test
  void aCommitGivesOneEventForEachRowInKeyOrder() {
    box.put(2, "b", 2);
    box.put(3, "c", 3);
    box.commit(
        transaction -> {
          box.upsert(transaction, T, 4, "gone");
          transaction.delete(box.table(T), box.keyOf(T, 4));
          transaction.delete(box.table(T), box.keyOf(T, 3));
          box.upsert(transaction, T, 3, SKIP, 31);
          transaction.delete(box.table(T), box.keyOf(T, 2));
          box.upsert(transaction, T, 1, "a", 10);
          box.upsert(transaction, T, 1, SKIP, 11);
        });

    assertThat(box.changes()).hasSize(5).endsWith("- > 1 a 11", "2 b 2 > -", "3 c 3 > 3 null 31");
  }

  @Test
  void aCommitHasOneTimestampAndConsecutiveLsnsAcrossTables() {
    box.create(U);
    box.commit(
        transaction -> {
          box.upsert(transaction, U, 1);
          box.upsert(transaction, T, 1);
        });

    PackedEvent first = box.events(T).get(0);
    PackedEvent second = box.events(U).get(0);
    assertThat(second.timestamp()).isEqualTo(first.timestamp());
    assertThat(second.lsn()).isEqualTo(first.lsn() + 1);
  }

  @Test
  void blindWritesOfOneRowMergeAndNeverConflict() {
    Transaction one = db.begin();
    Transaction other = db.begin();
    box.upsert(one, T, 1, "a");
    box.upsert(other, T, 1, SKIP, 2);
    assertThat(box.get(other, 1).get(1)).isNull();
    one.commit();
    other.commit();

    assertThat(box.changes()).containsExactly("- > 1 a null", "1 a null > 1 a 2");
  }

  @ParameterizedTest
  @CsvSource({
    "get,update",
    "get,delete",
    "get,insert",
    "scan,update",
    "scan,delete",
    "scan,insert",
    "open,update",
    "open,delete",
    "open,insert",
    "many,update",
    "many,delete"
  })
  void aWriteAfterAStaleReadFailsTheWholeCommit(String read, String change) {
    box.put(1, "a", 1);
    box.put(3, "c", 3);
    long key = change.equals("insert") ? 2 : 1;
    Transaction mine = db.begin();
    switch (read) {
      case "get" -> box.get(mine, key);
      case "scan" -> box.rows(mine);
      case "many" -> LongStream.rangeClosed(1, 100_001).forEach(each -> box.get(mine, each));
      default -> {
        RowScan scan = mine.scan(box.table(T), List.of(KeyRange.ALL), true);
        scan.next();
        scan.next();
      }
    }
    if (change.equals("delete")) {
      box.delete(key);
    } else {
      box.put(key, "theirs", 0);
    }
    List<String> before = box.changes();
    box.get(mine, key);
    box.upsert(mine, T, 0, "innocent");
    box.upsert(mine, T, key, "mine");

    assertFails("40001", "Run the transaction again", mine::commit);
    assertThat(box.changes()).isEqualTo(before);
    assertThat(box.rows(T)).isEqualTo(box.replayed(T));
  }

  @Test
  void changesToRowsThatWereOnlyReadOrOnlyWrittenAreNoConflict() {
    box.put(1, "a", 1);
    box.put(2, "b", 2);
    Transaction mine = db.begin();
    try (RowScan scan = mine.scan(box.table(T), List.of(KeyRange.ALL), false)) {
      scan.next();
    }
    box.get(mine, 7);
    box.delete(1);
    box.put(2, "theirs", 0);
    box.upsert(mine, T, 2, "mine");
    box.upsert(mine, T, 7, "new");
    mine.commit();

    assertThat(box.rows(T)).containsExactly("2 mine 0", "7 new null");
  }

  @Test
  void aDeleteThatIsNoLongerRememberedStillConflicts() {
    int rows = 70_000;
    box.commit(
        transaction -> IntStream.range(0, rows).forEach(key -> box.upsert(transaction, T, key)));
    Transaction mine = db.begin();
    box.get(mine, 0);
    box.commit(
        transaction ->
            IntStream.range(0, rows)
                .forEach(key -> transaction.delete(box.table(T), box.keyOf(T, key))));
    box.upsert(mine, T, 0, "mine");

    assertFails("40001", "changed", mine::commit);
  }

  @Test
  void autoCommitStatementsOnOneRowLoseNoUpdateAndRunAtMostTwice() {
    box.put(1, "counter", 0);
    together(
        6,
        thread -> {
          for (int i = 0; i < 200; i++) {
            AtomicInteger runs = new AtomicInteger();
            box.commit(
                transaction -> {
                  runs.incrementAndGet();
                  long seen = (Long) box.get(transaction, 1).get(2);
                  box.upsert(transaction, T, 1, SKIP, seen + 1);
                });
            assertThat(runs).hasValueLessThan(3);
          }
        });

    assertThat(box.rows(T)).containsExactly("1 counter 1200");
  }

  @Test
  void aFailedStatementIsUndoneAlone() {
    Transaction mine = db.begin();
    box.upsert(mine, T, 1, "kept");
    assertFails(
        "22005",
        "Column B",
        () ->
            mine.statement(
                () -> {
                  box.upsert(mine, T, 1, "undone");
                  box.upsert(mine, T, 2, "undone");
                  box.upsert(mine, T, 3, "bad", true);
                  return 3;
                }));
    mine.commit();

    assertThat(box.rows(T)).containsExactly("1 kept null");
  }

  @Test
  void aScanSeesNoLaterWriteAndOutlivesItsCommit() {
    Transaction mine = db.begin();
    box.upsert(mine, T, 1, "a");
    box.upsert(mine, T, 3, "c");
    try (RowScan scan = mine.scan(box.table(T), List.of(KeyRange.ALL), false)) {
      box.upsert(mine, T, 2, "later");
      box.upsert(mine, T, 3, "later");
      box.upsert(mine, T, 3, "later still");
      mine.commit();

      assertThat(drain(scan::next)).extracting(row -> row.get(1)).containsExactly("a", "c");
    }
  }

  @Test
  void oversizedKeysAndRowsAreRefusedByName() {
    box.create(
        U,
        Map.of(),
        List.of(key("K", "VARCHAR", 0, false), column("A", "VARCHAR"), column("B", "VARCHAR")));
    String half = "x".repeat(Limit.ROW.most() / 2);
    assertFails("54000", "A key in U", () -> box.upsert(db.begin(), U, half));
    assertFails("54000", "A row in U", () -> box.upsert(db.begin(), U, "k", half, half));

    box.commit(transaction -> box.upsert(transaction, U, "k", half));
    assertFails(
        "54000",
        "A row in U",
        () -> box.commit(transaction -> box.upsert(transaction, U, "k", SKIP, half)));
  }
}
