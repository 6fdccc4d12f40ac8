package dev.braid.server.api;

import dev.braid.core.type.DataType;
import dev.braid.engine.session.Prepared;
import dev.braid.server.http.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns a request's {@code params} into values. It takes the forms that results have. */
final class JsonParameters {
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private JsonParameters() {}

  static @Nullable Object[] read(JsonNode params, Prepared statement) throws SQLException {
    if (!params.isArray() && !params.isMissingNode() && !params.isNull()) {
      throw Refusal.malformed(
          "\"params\" must be an array, with a value for each ? of the statement.");
    }
    List<@Nullable DataType> types = params.isEmpty() ? List.of() : statement.parameterTypes();
    @Nullable Object[] values = new Object[params.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(params.get(i), i < types.size() ? types.get(i) : null, i + 1);
    }
    return values;
  }

  private static @Nullable Object value(JsonNode json, @Nullable DataType type, int number) {
    if (json.isNull()) {
      return null;
    } else if (json.isBoolean()) {
      return json.booleanValue();
    } else if (json.isInt() || json.isLong() || json.isDouble()) {
      return json.numberValue();
    } else if (json.isNumber()) {
      return json.decimalValue();
    } else if (json.isString()) {
      return text(json.stringValue(), type == null ? String.class : type.javaClass(), number);
    } else if (json.isArray()) {
      List<@Nullable Object> items = new ArrayList<>();
      json.forEach(
          item -> items.add(value(item, type == null ? null : type.elementType(), number)));
      return items;
    }
    throw Refusal.malformed(
        "Parameter " + number + " is an object. Pass a JSON document as a string.");
  }

  private static Object text(String text, Class<?> wanted, int number) {
    if (wanted == byte[].class) {
      try {
        return Base64.getDecoder().decode(text);
      } catch (IllegalArgumentException e) {
        throw Refusal.malformed("Parameter " + number + " stands for bytes, and is not base64.");
      }
    }
    return (wanted == Double.class || wanted == Float.class) && NOT_FINITE.contains(text)
        ? Double.valueOf(text)
        : text;
  }
}
