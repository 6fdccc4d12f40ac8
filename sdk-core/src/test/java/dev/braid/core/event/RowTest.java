package dev.braid.core.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.Row;
import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowTest {
  enum Status {
    NEW
  }

  record Order(
      long orderId,
      Status status,
      BigDecimal total,
      Integer qty,
      List<Long> tags,
      Optional<String> later) {}

  private static final List<Column> COLUMNS =
      List.of(
          new Column(0, "", "ORDER_ID", DataType.parse("BIGINT"), 0, false),
          column(1, "", "STATUS", "VARCHAR"),
          column(2, "F", "TOTAL", "DECIMAL(6,2)"),
          column(3, "", "QTY", "INTEGER"),
          column(4, "", "tags", "INTEGER ARRAY"));

  private final Row row =
      event(schema(1, COLUMNS), 1L << 40, "NEW", 19.9, null, List.of(1)).after();

  private static Column column(int id, String family, String name, String type) {
    return new Column(id, family, name, DataType.parse(type), -1, false);
  }

  private static TableSchema schema(int version, List<Column> columns) {
    return new TableSchema(new TableName("", "T"), version, Hlc.MIN, columns);
  }

  private static ChangeEvent event(TableSchema schema, Object... values) {
    ByteSink body = new ByteSink(8);
    EventBody.begin(Operation.INSERT, Origin.WRITE, new BitSet(), values.length, 0, body);
    for (int i = 0; i < values.length; i++) {
      DataType type = schema.columns().get(i).type();
      Cells.write(type, type.coerce(values[i]), body);
    }
    return new PackedEvent(
        new EventShape(schema, EnumSet.allOf(Scope.class)),
        "p",
        1,
        1,
        body.array(),
        0,
        body.size());
  }

  @Test
  void namesResolveAsInSql() {
    assertThat(Stream.of("total", "f.total", "F.TOTAL", "\"F\".\"TOTAL\"").map(row::getBigDecimal))
        .containsOnly(new BigDecimal("19.90"));
    assertThat(row.get("\"tags\"")).isEqualTo(List.of(1));
    assertThatThrownBy(() -> row.get("totl")).hasMessageContainingAll("no column totl", "F.TOTAL");
  }

  @Test
  void aGetterNeverRoundsOrInventsAValue() {
    assertThat(row.get("qty", Integer.class)).isNull();
    assertThatThrownBy(() -> row.getInt("qty")).hasMessageContaining("qty is NULL");
    assertThatThrownBy(() -> row.getInt("order_id")).hasMessageContaining("out of range");
    assertThatThrownBy(() -> row.getLong("total")).hasMessageContaining("fraction");
  }

  @Test
  void aRecordIsBoundByName() {
    assertThat(row.as(Order.class))
        .isEqualTo(
            new Order(
                1L << 40,
                Status.NEW,
                new BigDecimal("19.90"),
                null,
                List.of(1L),
                Optional.empty()));
  }

  @Test
  void aRecordThatDoesNotFitNamesItsComponent() {
    record Typo(String staus) {}
    record Primitive(int qty) {}
    record WrongType(Instant status) {}

    assertThatThrownBy(() -> row.as(Typo.class)).hasMessageContainingAll("Typo.staus", "STATUS");
    assertThatThrownBy(() -> row.as(Primitive.class))
        .hasMessageContainingAll("Primitive.qty", "NULL");
    assertThatThrownBy(() -> row.as(WrongType.class))
        .hasMessageContainingAll("WrongType.status", "Use String");
  }

  @Test
  void anOldEventReadsALaterColumnAsNullAndItsKeyEqualsANewOnes() {
    record Newer(long orderId, String status) {}
    SchemaHistory history =
        new SchemaHistory(
            List.of(schema(1, COLUMNS.subList(0, 1)), schema(2, COLUMNS.subList(0, 2))));
    ChangeEvent old = event(history.version(1), 5);
    ChangeEvent recent = event(history.version(2), 5, "NEW");

    assertThat(old.after(Newer.class)).isEqualTo(new Newer(5, null));
    assertThat(old.after().get("status")).isNull();
    assertThat(old.key())
        .isEqualTo(recent.key())
        .hasSameHashCodeAs(recent.key())
        .isNotEqualTo(event(history.version(1), 6).key());
    assertThat(recent.toString()).doesNotContain("NEW");
  }
}
