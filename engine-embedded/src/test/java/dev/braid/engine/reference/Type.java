package dev.braid.engine.reference;

import com.google.common.collect.ImmutableList;

/** A column type, with few values, so that they meet often, and its edges among them. */
enum Type {
  TINYINT(Family.WHOLE, "-128|-1|0|1|2|3|127"),
  INTEGER(Family.WHOLE, "-2147483648|-256|-1|0|1|2|3|255|256|2147483647"),
  BIGINT(
      Family.WHOLE,
      "-9223372036854775807|-1|0|1|2|3|4294967296|9007199254740993|9223372036854775807"),
  DECIMAL(
      Family.DECIMAL,
      "-999999.99|-100.00|-1.50|-0.01|0.00|0.01|0.50|1.00|1.50|2.50|10.00|100.00|999999.99"),
  DOUBLE(Family.DOUBLE, "-1e10|-1.5e0|0e0|0.25e0|1e0|2e0|1e10"),
  VARCHAR(
      Family.TEXT, "'a'|'a '|'a\0'|'a\0b'|'a\1'|'ab'|'abc'|'a%'|'a_c'|'A'|'b'|'b''c'|'é'|'\uFFFD'"),
  BINARY(Family.BYTES, "X'00'|X'0000'|X'0001'|X'00FF'|X'01'|X'7F'|X'80'|X'FF'|X'FF00'|X'FFFF'"),
  BOOLEAN(Family.TRUTH, "FALSE|TRUE"),
  TIMESTAMP(
      Family.INSTANT,
      "TIMESTAMP '1969-12-31 23:59:59.999999999'|TIMESTAMP '1970-01-01 00:00:00'|TIMESTAMP '2024-02-29 12:00:00'|TIMESTAMP '2024-02-29 12:00:00.000000001'|TIMESTAMP '2024-02-29 12:00:00.001'");

  /** The types whose values are computed alike. */
  enum Family {
    WHOLE,
    DECIMAL,
    DOUBLE,
    TEXT,
    BYTES,
    TRUTH,
    INSTANT
  }

  final Family family;
  final ImmutableList<String> values;

  Type(Family family, String values) {
    this.family = family;
    this.values = ImmutableList.copyOf(values.split("\\|", -1));
  }

  Text declaration() {
    return switch (this) {
      case DECIMAL -> Text.of("DECIMAL(8, 2)");
      case VARCHAR -> Text.of("VARCHAR(4)");
      case BINARY -> Text.differing("VARBINARY_ENCODED", "VARBINARY");
      case TIMESTAMP -> Text.differing("TIMESTAMP", "TIMESTAMP(9)");
      default -> Text.of(name());
    };
  }

  boolean mayBeNullInKey() {
    return this == DECIMAL || this == VARCHAR || this == BINARY;
  }
}
