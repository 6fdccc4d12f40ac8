package dev.braid.delivery.changefeed;

import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.EventBody;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Makes events of a changefeed's rows, with the values that the source had. Not thread-safe. */
final class RowDecoder {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private record Shapes(EventShape plain, EventShape withBefore) {}

  private final Map<Long, Shapes> shapes = new HashMap<>();
  private final Map<String, String> partitions = new HashMap<>();
  private final ByteSink body = new ByteSink(256);

  PackedEvent decode(Tag.Change tag, byte[] key, byte[] value) {
    Shapes known =
        shapes.computeIfAbsent(
            tag.schema().fingerprint(),
            fingerprint -> {
              TableSchema schema = tag.schema().schema();
              return new Shapes(
                  new EventShape(schema, EnumSet.of(Scope.POST, Scope.CHANGE)),
                  new EventShape(schema, EnumSet.allOf(Scope.class)));
            });
    TableSchema schema = known.plain().schema();
    boolean diff = false;
    byte[] before = {};
    byte[] after = {};
    try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), value)) {
      in.nextToken();
      for (String name; (name = in.nextName()) != null; ) {
        in.nextToken();
        switch (name) {
          case "after" -> after = row(schema, in);
          case "before" -> {
            diff = true;
            before = row(schema, in);
          }
          default -> in.skipChildren();
        }
      }
    }
    if (before.length == 0 && after.length == 0) {
      before = keyRow(schema, key);
    }
    body.truncate(0);
    EventBody.begin(
        tag.operation(), tag.origin(), tag.changed(), schema.columns().size(), before.length, body);
    body.put(before);
    body.put(after);
    return new PackedEvent(
        diff ? known.withBefore() : known.plain(),
        partitions.computeIfAbsent(tag.partition(), id -> id),
        tag.timestamp().value(),
        tag.lsn(),
        body.toArray(),
        0,
        body.size());
  }

  /** No bytes for no row. */
  private byte[] row(TableSchema schema, JsonParser in) {
    if (in.hasToken(JsonToken.VALUE_NULL)) {
      return new byte[0];
    }
    Map<Integer, @Nullable Object> values = new HashMap<>();
    for (String name; (name = in.nextName()) != null; ) {
      int cell = schema.indexOf(name);
      in.nextToken();
      values.put(cell, schema.columns().get(cell).type().readJson(in));
    }
    return cells(schema, values);
  }

  private byte[] keyRow(TableSchema schema, byte[] key) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), key)) {
      in.nextToken();
      for (Column column : schema.keyColumns()) {
        in.nextToken();
        values.put(schema.columns().indexOf(column), column.type().readJson(in));
      }
    }
    return cells(schema, values);
  }

  private byte[] cells(TableSchema schema, Map<Integer, @Nullable Object> values) {
    body.truncate(0);
    for (int cell = 0; cell < schema.columns().size(); cell++) {
      if (values.containsKey(cell)) {
        Cells.write(schema.columns().get(cell).type(), values.get(cell), body);
      } else {
        body.put(Cells.ABSENT);
      }
    }
    return body.toArray();
  }
}
