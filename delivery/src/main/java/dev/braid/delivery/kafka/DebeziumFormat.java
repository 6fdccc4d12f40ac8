package dev.braid.delivery.kafka;

import com.google.common.collect.MapMaker;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.delivery.kafka.publish.Topic;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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

  private final JsonBuffer buffer = new JsonBuffer();
  private final Map<TableSchema, Described> described = new MapMaker().weakKeys().makeMap();

  @Override
  public byte[] key(PackedEvent event) {
    return withSchema(describe(event.schema()).key(), out -> writeKey(event, out));
  }

  @Override
  public byte[] value(PackedEvent event) {
    Described table = describe(event.schema());
    return withSchema(table.value(), out -> writeEnvelope(event, table, out));
  }

  @Override
  public boolean buries(Topic topic) {
    return true;
  }

  private byte[] withSchema(SerializableString schema, Consumer<JsonGenerator> payload) {
    return buffer
        .putValue(
            out -> {
              out.writeStartObject().writeName("schema").writeRawValue(schema);
              payload.accept(out.writeObjectPropertyStart("payload"));
              out.writeEndObject().writeEndObject();
            })
        .take();
  }

  private static void writeKey(PackedEvent event, JsonGenerator out) {
    List<Column> columns = event.schema().keyColumns();
    for (int part = 0; part < columns.size(); part++) {
      Column column = columns.get(part);
      write(event, column, ConnectType.of(column.type()), event.keyPart(part), out);
    }
  }

  private static void writeEnvelope(PackedEvent event, Described table, JsonGenerator out) {
    long millis = event.timestamp().epochMilli();
    writeRow(
        "before",
        event,
        table,
        event.operation() == Operation.INSERT ? null : event.beforeCells(),
        out);
    writeRow("after", event, table, event.afterCells(), out);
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
  }

  private static String operation(ChangeEvent event) {
    return switch (event.operation()) {
      case INSERT -> event.origin() == Origin.SNAPSHOT ? "r" : "c";
      case UPDATE -> "u";
      case DELETE, TTL_DELETE -> "d";
    };
  }

  private static void writeRow(
      String name,
      ChangeEvent event,
      Described table,
      @Nullable ByteCursor cells,
      JsonGenerator out) {
    if (cells == null) {
      out.writeNullProperty(name);
      return;
    }
    out.writeObjectPropertyStart(name);
    for (int cell = 0; cell < table.types().size(); cell++) {
      Column column = event.schema().columns().get(cell);
      write(event, column, table.types().get(cell), Cells.read(column.type(), cells), out);
    }
    out.writeEndObject();
  }

  private static void write(
      ChangeEvent event,
      Column column,
      ConnectType type,
      @Nullable Object value,
      JsonGenerator out) {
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
