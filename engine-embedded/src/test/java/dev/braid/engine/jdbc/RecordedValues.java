package dev.braid.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Compares the engine's values with recorded ones, in which {@code $t1} stands for a time and
 * {@code $p1} for a partition id. A name keeps the first value that it meets. Two times may
 * coincide, but two partitions may not.
 */
final class RecordedValues {
  static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  private static final Pattern NAME = Pattern.compile("iso\\((\\$t\\d+)\\)|\\$[tp]\\d+");
  private static final DateTimeFormatter ISO =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final int DOUBLE_DIGITS = 17;

  /** A time is held as the digits of its epoch millisecond. */
  private Map<String, String> names = new HashMap<>();

  String valueOf(String name) {
    assertThat(names).containsKey(name);
    return names.get(name);
  }

  boolean matchRows(List<JsonNode> expected, List<List<Object>> actual, boolean anyOrder) {
    if (expected.isEmpty() || expected.size() != actual.size()) {
      return expected.size() == actual.size();
    }
    for (int i = 0; i < (anyOrder ? actual.size() : 1); i++) {
      Map<String, String> before = new HashMap<>(names);
      List<List<Object>> rest = new ArrayList<>(actual);
      if (match(expected.get(0), rest.remove(i))
          && matchRows(expected.subList(1, expected.size()), rest, anyOrder)) {
        return true;
      }
      names = before;
    }
    return false;
  }

  private boolean match(JsonNode expected, Object actual) {
    if (expected.isNull() || actual == null) {
      return expected.isNull() && actual == null;
    } else if (expected.isArray()) {
      return actual instanceof List<?> items
          && items.size() == expected.size()
          && IntStream.range(0, items.size()).allMatch(i -> match(expected.get(i), items.get(i)));
    } else if (expected.isObject()) {
      return actual instanceof String text && sameJson(expected, text);
    } else if (expected.isNumber()) {
      return actual instanceof Number && sameJson(expected, actual.toString());
    } else if (expected.isBoolean()) {
      return actual.equals(expected.booleanValue());
    }
    String text = expected.stringValue();
    if (actual instanceof byte[] bytes) {
      return text.equals("0x" + HexFormat.of().formatHex(bytes));
    } else if (actual instanceof Instant instant) {
      return text.startsWith("$t")
          ? bind(text, Long.toString(instant.toEpochMilli()))
          : Instant.parse(text).equals(instant);
    } else if (text.startsWith("$")) {
      return bind(text, actual.toString());
    }
    return actual instanceof String given && matchText(text, given);
  }

  private boolean matchText(String expected, String actual) {
    if (expected.startsWith("{") && actual.startsWith("{") && expected.contains("\"event_type\"")) {
      return sameJson(JSON.readTree(expected), actual);
    }
    // A stream's name holds its time as a number, and then again as text.
    String[] wanted = expected.split("/", -1);
    String[] given = actual.split("/", -1);
    for (int i = 0; i < Math.min(wanted.length, given.length); i++) {
      Matcher name = NAME.matcher(wanted[i]);
      if (name.matches() && name.group(1) != null) {
        wanted[i] = ISO.format(Instant.ofEpochMilli(Long.parseLong(valueOf(name.group(1)))));
      } else if (name.matches() && bind(wanted[i], given[i])) {
        wanted[i] = given[i];
      }
    }
    return Arrays.equals(wanted, given);
  }

  private boolean bind(String name, String value) {
    if (name.startsWith("$p") && !names.containsKey(name) && names.containsValue(value)) {
      return false;
    }
    return names.computeIfAbsent(name, unused -> value).equals(value);
  }

  private static boolean sameJson(JsonNode expected, String actual) {
    return expected.equals((left, right) -> sameScalar(left, right) ? 0 : 1, JSON.readTree(actual));
  }

  /** The recorder kept a long fraction only as a double. Its exact digits are in a raw step. */
  private static boolean sameScalar(JsonNode expected, JsonNode actual) {
    if (!expected.isNumber() || !actual.isNumber()) {
      return expected.equals(actual);
    }
    BigDecimal recorded = expected.decimalValue();
    return (expected.isFloatingPointNumber() && recorded.precision() == DOUBLE_DIGITS)
        ? recorded.doubleValue() == actual.decimalValue().doubleValue()
        : recorded.compareTo(actual.decimalValue()) == 0;
  }

  @Override
  public String toString() {
    return new TreeMap<>(names).toString();
  }
}
