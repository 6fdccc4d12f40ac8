package dev.braid.core.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventJsonTest {
  private static final long COMMIT = Hlc.startOf(1_700_000_000_000L).value() + 2;
  private static final Column ID = column(0, "", "ID", "BIGINT", 0);
  private static final TableSchema FIRST =
      schema(1, ID, column(1, "", "TOTAL", "DECIMAL", -1), column(2, "F", "NOTE", "VARCHAR", -1));
  private static final TableSchema SECOND =
      schema(2, ID, column(3, "", "TAGS", "INTEGER ARRAY", -1));

  @Test
  void numbersAreExactAndAColumnThatWasNeverWrittenIsLeftOut() {
    ChangeEvent insert =
        insert(
            FIRST,
            COMMIT,
            Origin.WRITE,
            Long.MAX_VALUE,
            new BigDecimal("12345678901234567890.123456789"));

    assertThat(json(insert))
        .isEqualTo(
            """
            {"lsn":7,"id":"%s","table":"SHOP.ORDERS","op":"INSERT","timestamp":"1700000000000000000.0000000002",\
            "event_time":"2023-11-14T22:13:20.000Z","partition":"p","key":{"ID":9223372036854775807},"before":null,\
            "after":{"ID":9223372036854775807,"TOTAL":12345678901234567890.123456789}}\
            """
                .replace("%s", insert.id()));
  }

  @Test
  void eachEventHasItsOwnColumnsTimeAndMarks() {
    String both =
        json(
            insert(FIRST, COMMIT, Origin.WRITE, 1L, null, "a\"b"),
            insert(SECOND, Hlc.startOf(5).value(), Origin.SNAPSHOT, 2L, List.of(1, 2)).late());

    assertThat(both)
        .containsSubsequence(
            "\"after\":{\"ID\":1,\"TOTAL\":null,\"F.NOTE\":\"a\\\"b\"}}",
            "1970-01-01T00:00:00.005Z",
            "\"after\":{\"ID\":2,\"TAGS\":[1,2]},\"origin\":\"SNAPSHOT\",\"late\":true}");
  }

  private static String json(ChangeEvent... events) {
    JsonBuffer out = new JsonBuffer();
    Stream.of(events).forEach(new EventJson(out)::write);
    return out.takeText();
  }

  private static PackedEvent insert(
      TableSchema schema, long timestamp, Origin origin, Object... values) {
    ByteSink body = new ByteSink(64);
    EventBody.begin(Operation.INSERT, origin, new BitSet(), schema.columns().size(), 0, body);
    for (int cell = 0; cell < schema.columns().size(); cell++) {
      if (cell < values.length) {
        Cells.write(schema.columns().get(cell).type(), values[cell], body);
      } else {
        body.put(Cells.ABSENT);
      }
    }
    return new PackedEvent(
        new EventShape(schema, EnumSet.allOf(Scope.class)),
        "p",
        timestamp,
        7,
        body.array(),
        0,
        body.size());
  }

  private static TableSchema schema(int version, Column... columns) {
    return new TableSchema(TableName.parse("shop.orders"), version, Hlc.MIN, List.of(columns));
  }

  private static Column column(int id, String family, String name, String type, int keyPosition) {
    return new Column(id, family, name, DataType.parse(type), keyPosition, false);
  }
}
