package dev.braid.test;

import dev.braid.core.Row;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import java.io.StringWriter;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Prints images as Phoenix's servers do.
 *
 * @param expiry whether they are those of an expired row, whose bytes Phoenix does not escape
 */
record PhoenixJson(TableSchema schema, ZoneId zone, boolean expiry) {
  private static final JsonFactory JSON = new JsonFactory();

  /** Those of a row's columns that an image shows: not the key, and none that has been dropped. */
  List<Column> columns(Row row) {
    return row.columns().stream()
        .filter(column -> !column.isKey() && schema.columns().contains(column))
        .toList();
  }

  /** An image as a member of an object, with a comma after it. */
  String member(String name, @Nullable Row row) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
      out.writeStartObject();
      if (row != null) {
        for (Column column : columns(row)) {
          out.writeName(column.label());
          write(column.type(), row.get(column.label()), out);
        }
      }
      out.writeEndObject();
    }
    return '"' + name + "\":" + text + ",";
  }

  private void write(DataType type, @Nullable Object value, JsonGenerator out) {
    if (value instanceof Instant instant) {
      LocalDateTime local = LocalDateTime.ofInstant(instant, zone);
      switch (type.jdbcType()) {
        case Types.DATE -> out.writeString(local.toLocalDate().toString());
        case Types.TIME ->
            out.writeString(DateTimeFormatter.ISO_LOCAL_TIME.format(local.withNano(0)));
        default -> type.writeImage(local.toInstant(ZoneOffset.UTC), out);
      }
    } else if (value instanceof byte[] bytes
        && type.base() == SqlType.VARBINARY_ENCODED
        && !expiry) {
      ByteSink escaped = new ByteSink(bytes.length);
      for (byte next : bytes) {
        escaped.put(next);
        if (next == 0) {
          escaped.put(0xFF);
        }
      }
      type.writeImage(escaped.toArray(), out);
    } else {
      type.writeImage(value, out);
    }
  }
}
