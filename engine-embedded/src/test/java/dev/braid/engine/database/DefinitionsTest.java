package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.U;
import static dev.braid.engine.database.Sandbox.assertFails;
import static dev.braid.engine.database.Sandbox.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.type.DataType;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.ColumnDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DefinitionsTest extends InSandbox {
  private static final ColumnDefinition SEVEN =
      new ColumnDefinition("", "C", DataType.parse("INTEGER"), -1, false, false, 7);

  private final Definitions ddl = db.definitions();

  @BeforeEach
  void createTable() {
    box.create(T);
  }

  private void dropColumn(int place) {
    ddl.dropColumns(T, List.of(box.table(T).schema().columns().get(place)), false);
  }

  /** As when the backfill that a crash cut short is taken back at that moment. */
  @Test
  void aColumnThatGoesWhileItIsBeingDroppedIsNoErrorWithIfExists() {
    List<Column> found = box.table(T).schema().columns().subList(2, 3);
    dropColumn(2);

    assertFails("42703", "any more", () -> ddl.dropColumns(T, found, false));
    ddl.dropColumns(T, found, true);
    assertThat(box.table(T).schema().columns()).hasSize(2);
  }

  @Test
  void oldEventsKeepTheirShapeAndANamesakeColumnStartsEmpty() {
    box.put(1, "a", 1);
    dropColumn(2);
    ddl.addColumns(T, List.of(column("B", "VARCHAR")), false);
    assertThat(box.rows(T)).containsExactly("1 a null");
    box.put(1, SKIP, "new");

    assertThat(box.changes()).containsExactly("- > 1 a 1", "1 a null > 1 a new");
  }

  @Test
  void aTransactionFromBeforeASchemaChangeCommitsInTheNewSchema() {
    Transaction mine = db.begin();
    box.upsert(mine, T, 1, "a", 1);
    dropColumn(1);
    ddl.addColumns(T, List.of(SEVEN, column("D", "VARCHAR")), false);
    box.upsert(mine, T, 1, SKIP, SKIP, "d");
    mine.commit();

    assertThat(box.changes()).containsExactly("- > 1 1 7 d");
  }

  @Test
  void aTransactionOnADroppedTableCommitsNothingAnywhere() {
    box.create(U);
    Transaction mine = db.begin();
    box.upsert(mine, T, 1);
    box.upsert(mine, U, 1);
    ddl.dropTable(U, false);
    box.create(U);

    assertFails("42M03", "dropped", mine::commit);
    assertThat(box.rows(T)).isEmpty();
    assertThat(box.rows(U)).isEmpty();
    assertThat(box.events(T)).isEmpty();
  }

  @Test
  void aDefaultFillsOnlyWhatANewRowLeavesOut() {
    ddl.addColumns(T, List.of(SEVEN), false);
    box.put(1, "a");
    box.put(2, "b", 2, null);
    box.put(2, "c");

    assertThat(box.replayed(T)).containsExactly("1 a null 7", "2 c 2 null");
    assertThat(box.events(T).get(0).changed().get("C")).isEqualTo(7);
  }

  @Test
  void notNullFailsTheWriteThatLeavesANewRowWithoutAValue() {
    ddl.addColumns(
        T,
        List.of(new ColumnDefinition("", "C", DataType.parse("INTEGER"), -1, false, true, null)),
        false);
    assertFails("23018", "T.K", () -> box.upsert(db.begin(), T, SKIP, "a", 1, 1));
    assertFails("23018", "T.C", () -> box.upsert(db.begin(), T, 1, "a"));
    box.put(1, "a", 1, 1);
    box.put(1, "b");

    Transaction mine = db.begin();
    box.upsert(mine, T, 1, "c");
    box.delete(1);
    assertFails("23018", "T.C", mine::commit);
  }

  @Test
  void mistakesGetPhoenixsStates() {
    TableName cdc = new TableName("", "T_CDC");
    assertFails("42M04", "already exists", () -> box.create(T));
    assertFails("42M04", "already exists", () -> box.create(cdc));
    assertFails("42M03", "is a CDC object", () -> ddl.dropTable(cdc, false));
    assertFails("42M03", "no table named U", () -> box.capture(U));
    assertFails("44A45", "already has", () -> box.capture(T));
    assertFails("42913", "no CDC object", () -> ddl.dropCdc("T_CDC", U, false));
    assertFails(
        "42888", "primary key", () -> box.create(U, Map.of(), List.of(column("A", "VARCHAR"))));
    assertFails(
        "42892", "column A", () -> ddl.addColumns(T, List.of(column("A", "VARCHAR")), false));
    assertFails("42817", "primary key", () -> dropColumn(0));
    assertFails("42Y80", "0 to 256", () -> box.create(U, Map.of("salt_buckets", "257")));
    assertThat(db.catalog().tables()).hasSize(1);
  }

  @Test
  void flagsTurnRepeatsIntoNothing() {
    assertThat(ddl.createCdc("T_CDC", T, Set.of(), Map.of(), true)).isFalse();
    ddl.addColumns(T, List.of(column("A", "VARCHAR")), true);
    assertThat(box.table(T).schema().version()).isEqualTo(1);
    assertThat(ddl.dropCdc("NONE", T, true)).isFalse();
    assertThat(ddl.dropTable(U, true)).isFalse();
  }

  @Test
  void aRecreatedCdcIsANewStreamOverTheSamePartitions() {
    box.put(1, "a", 1);
    db.split(T, List.of(5));
    List<Partition> first = box.partitions(T);
    ddl.dropCdc("T_CDC", T, false);
    box.put(1, "b", 2);
    box.capture(T);
    box.put(1, "c", 3);
    List<Partition> second = box.partitions(T);
    db.merge(T, List.of(1), List.of(5));

    List<Cdc> cdcs = box.table(T).cdcs();
    assertThat(box.changes()).containsExactly("1 b 2 > 1 c 3");
    assertThat(cdcs.get(0).streamName())
        .isEqualTo("phoenix/cdc/stream/T/T_CDC/1893456000001/2030-01-01T00:00:00.001")
        .isNotEqualTo(cdcs.get(1).streamName());
    assertThat(box.table(T).lineage(cdcs.get(0))).isEqualTo(first);
    assertThat(second)
        .extracting(Partition::id)
        .containsExactly(first.get(1).id(), first.get(2).id());
    assertThat(second).flatExtracting(Partition::parents).isEmpty();
  }
}
