package dev.braid.delivery.kafka;

import dev.braid.core.type.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** How Kafka Connect holds the values of a SQL type, with nothing lost. */
record ConnectType(Supplier<ObjectNode> schemas, BiConsumer<Object, JsonGenerator> writer) {
  private static final String CONNECT = "org.apache.kafka.connect.data.";

  static ConnectType of(DataType type) {
    if (type.array()) {
      ConnectType element = of(type.elementType());
      return new ConnectType(
          () -> primitive("array").set("items", element.schema().put("optional", true)),
          (value, out) -> {
            out.writeStartArray();
            ((List<?>) value).forEach(item -> element.write(item, out));
            out.writeEndArray();
          });
    }
    return switch (type.base()) {
      case BOOLEAN -> plain("boolean", type);
      case TINYINT, UNSIGNED_TINYINT -> plain("int8", type);
      case SMALLINT, UNSIGNED_SMALLINT -> plain("int16", type);
      case INTEGER, UNSIGNED_INT -> plain("int32", type);
      case BIGINT, UNSIGNED_LONG -> plain("int64", type);
      case FLOAT, UNSIGNED_FLOAT ->
          new ConnectType(() -> primitive("float"), ConnectType::writeFloating);
      case DOUBLE, UNSIGNED_DOUBLE ->
          new ConnectType(() -> primitive("double"), ConnectType::writeFloating);
      case CHAR, VARCHAR -> plain("string", type);
      case BINARY, VARBINARY, VARBINARY_ENCODED -> plain("bytes", type);
      case JSON ->
          new ConnectType(() -> logical("string", "io.debezium.data.Json"), type::writeJson);
      // All three are instants. Connect's own has only milliseconds.
      case DATE, UNSIGNED_DATE, TIME, UNSIGNED_TIME ->
          new ConnectType(
              () -> logical("int64", CONNECT + "Timestamp"),
              (value, out) -> out.writeNumber(((Instant) value).toEpochMilli()));
      case TIMESTAMP, UNSIGNED_TIMESTAMP ->
          new ConnectType(
              () -> logical("string", "io.debezium.time.ZonedTimestamp"), type::writeJson);
      case DECIMAL ->
          type.size() == DataType.UNSET
              ? variableDecimal()
              : decimal(type.size(), Math.max(0, type.scale()));
    };
  }

  /** A new node each time. */
  ObjectNode schema() {
    return schemas.get();
  }

  /**
   * Writes a value.
   *
   * @throws ArithmeticException for NaN, which has no form that Connect reads
   */
  void write(@Nullable Object value, JsonGenerator out) {
    if (value == null) {
      out.writeNull();
    } else {
      writer.accept(value, out);
    }
  }

  static ObjectNode primitive(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }

  static ObjectNode struct(String name, List<ObjectNode> fields) {
    ObjectNode struct = primitive("struct").put("name", name);
    struct.putArray("fields").addAll(fields);
    return struct;
  }

  static ObjectNode field(String name, ObjectNode schema, boolean optional) {
    return schema.put("optional", optional).put("field", name);
  }

  private static ObjectNode logical(String type, String name) {
    return primitive(type).put("name", name).put("version", 1);
  }

  private static ConnectType plain(String name, DataType type) {
    return new ConnectType(() -> primitive(name), type::writeJson);
  }

  private static ConnectType decimal(int precision, int scale) {
    return new ConnectType(
        () -> {
          ObjectNode schema = logical("bytes", CONNECT + "Decimal");
          schema
              .putObject("parameters")
              .put("scale", String.valueOf(scale))
              .put("connect.decimal.precision", String.valueOf(precision));
          return schema;
        },
        (value, out) ->
            out.writeBinary(
                ((BigDecimal) value)
                    .setScale(scale, RoundingMode.UNNECESSARY)
                    .unscaledValue()
                    .toByteArray()));
  }

  private static ConnectType variableDecimal() {
    return new ConnectType(
        () ->
            struct(
                    "io.debezium.data.VariableScaleDecimal",
                    List.of(
                        field("scale", primitive("int32"), false),
                        field("value", primitive("bytes"), false)))
                .put("version", 1),
        (value, out) ->
            out.writeStartObject()
                .writeNumberProperty("scale", ((BigDecimal) value).scale())
                .writeBinaryProperty("value", ((BigDecimal) value).unscaledValue().toByteArray())
                .writeEndObject());
  }

  /** Connect reads any text as 0, and a number past the range as an infinity. */
  private static void writeFloating(Object value, JsonGenerator out) {
    double number = ((Number) value).doubleValue();
    if (Double.isNaN(number)) {
      throw new ArithmeticException();
    }
    out.writeNumber(Double.isFinite(number) ? value.toString() : number > 0 ? "1e999" : "-1e999");
  }
}
