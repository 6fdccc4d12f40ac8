package dev.braid.delivery.kafka;

import com.google.common.collect.MapMaker;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.node.ObjectNode;

/**
 * Debezium's envelope, with the schemas that Kafka Connect's {@code JsonConverter} asks for by
 * default.
 */
final class DebeziumFormat implements Format {
  /** The schemas' text, and the type of each of a table's columns. */
  private record Described(
      SerializableString key, SerializableString value, List<ConnectType> types) {}

  private final JsonBuffer buffer;
  private final JsonGenerator out;
  private final Map<TableSchema, Described> described = new MapMaker().weakKeys().makeMap();

  DebeziumFormat(JsonBuffer buffer) {
    this.buffer = buffer;
    out = buffer.out();
  }

  @Override
  public byte[] key(PackedEvent event) {
    begin(describe(event.schema()).key());
    List<Column> columns = event.schema().keyColumns();
    for (int part = 0; part < columns.size(); part++) {
      write(
          event, columns.get(part), ConnectType.of(columns.get(part).type()), event.keyPart(part));
    }
    return end();
  }

  @Override
  public byte[] value(PackedEvent event) {
    Described table = describe(event.schema());
    long millis = event.timestamp().epochMilli();
    begin(table.value());
    writeRow(
        "before", event, table, event.operation() == Operation.INSERT ? null : event.beforeCells());
    writeRow("after", event, table, event.afterCells());
    out.writeObjectPropertyStart("source")
        .writeStringProperty("connector", "braid")
        .writeNumberProperty("ts_ms", millis)
        .writeStringProperty("snapshot", String.valueOf(event.origin() == Origin.SNAPSHOT))
        .writeStringProperty("schema", event.schema().table().schema())
        .writeStringProperty("table", event.schema().table().name())
        .writeNumberProperty("lsn", event.lsn())
        .writeStringProperty("id", event.id())
        .writeEndObject();
    out.writeStringProperty("op", operation(event)).writeNumberProperty("ts_ms", millis);
    return end();
  }

  @Override
  public boolean buries(Topic topic) {
    return true;
  }

  private static String operation(ChangeEvent event) {
    return switch (event.operation()) {
      case INSERT -> event.origin() == Origin.SNAPSHOT ? "r" : "c";
      case UPDATE -> "u";
      case DELETE, TTL_DELETE -> "d";
    };
  }

  private void begin(SerializableString schema) {
    out.writeStartObject()
        .writeName("schema")
        .writeRawValue(schema)
        .writeObjectPropertyStart("payload");
  }

  private byte[] end() {
    out.writeEndObject().writeEndObject();
    return buffer.take();
  }

  private void writeRow(
      String name, ChangeEvent event, Described table, @Nullable ByteCursor cells) {
    if (cells == null) {
      out.writeNullProperty(name);
      return;
    }
    out.writeObjectPropertyStart(name);
    for (int cell = 0; cell < table.types().size(); cell++) {
      Column column = event.schema().columns().get(cell);
      write(event, column, table.types().get(cell), Cells.read(column.type(), cells));
    }
    out.writeEndObject();
  }

  private void write(ChangeEvent event, Column column, ConnectType type, @Nullable Object value) {
    try {
      type.write(value, out.writeName(column.label()));
    } catch (ArithmeticException e) {
      throw new BraidException(
          "The "
              + event
              + " has NaN in "
              + column.label()
              + ", which Kafka Connect would read as 0. Deliver the table with FORMAT = 'json', or replace the value and skip that change with ALTER CONSUMER GROUP ... SEEK AFTER its lsn.",
          e);
    }
  }

  private Described describe(TableSchema schema) {
    return described.computeIfAbsent(
        schema,
        table ->
            new Described(
                new SerializedString(
                    row(table, table.keyColumns(), ".Key").put("optional", false).toString()),
                new SerializedString(envelope(table).toString()),
                table.columns().stream().map(column -> ConnectType.of(column.type())).toList()));
  }

  private static ObjectNode envelope(TableSchema table) {
    List<ObjectNode> source =
        List.of(
            field("connector", "string"),
            field("ts_ms", "int64"),
            field("snapshot", "string"),
            field("schema", "string"),
            field("table", "string"),
            field("lsn", "int64"),
            field("id", "string"));
    return ConnectType.struct(
            table.table() + ".Envelope",
            List.of(
                ConnectType.field("before", row(table, table.columns(), ".Value"), true),
                ConnectType.field("after", row(table, table.columns(), ".Value"), true),
                ConnectType.field("source", ConnectType.struct("dev.braid.Source", source), false),
                field("op", "string"),
                field("ts_ms", "int64")))
        .put("optional", false);
  }

  private static ObjectNode field(String name, String type) {
    return ConnectType.field(name, ConnectType.primitive(type), false);
  }

  /** Of a key with several parts, one of varying length can be NULL. */
  private static ObjectNode row(TableSchema table, List<Column> columns, String suffix) {
    return ConnectType.struct(
        table.table() + suffix,
        columns.stream()
            .map(
                column ->
                    ConnectType.field(
                        column.label(),
                        ConnectType.of(column.type()).schema(),
                        !column.isKey()
                            || (table.keyColumns().size() > 1 && !column.type().hasFixedKey())))
            .toList());
  }
}
