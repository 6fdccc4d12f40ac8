package dev.braid.delivery.binlog.event;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.braid.delivery.binlog.event.MysqlBytes.putInt;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.type.DataType;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.json.JsonMapper;

/** The MySQL type that holds the values of one of Braid's exactly. */
sealed interface MysqlType {
  /** The collation utf8mb4_bin. */
  int UTF8 = 46;

  static MysqlType of(DataType type) {
    if (type.array()) {
      return Chars.text(DataType.UNSET, value -> json(type, value));
    }
    return switch (type.base()) {
      case BOOLEAN -> new Numeric("TINYINT(1)", 1, 1, false, value -> (Boolean) value ? 1 : 0);
      case TINYINT -> Numeric.whole("TINYINT", 1, 1, false);
      case SMALLINT -> Numeric.whole("SMALLINT", 2, 2, false);
      case INTEGER -> Numeric.whole("INT", 3, 4, false);
      case BIGINT -> Numeric.whole("BIGINT", 8, 8, false);
      case UNSIGNED_TINYINT -> Numeric.whole("TINYINT UNSIGNED", 1, 1, true);
      case UNSIGNED_SMALLINT -> Numeric.whole("SMALLINT UNSIGNED", 2, 2, true);
      case UNSIGNED_INT -> Numeric.whole("INT UNSIGNED", 3, 4, true);
      case UNSIGNED_LONG -> Numeric.whole("BIGINT UNSIGNED", 8, 8, true);
      case FLOAT, UNSIGNED_FLOAT ->
          new Numeric(
              "FLOAT",
              Numeric.FLOAT,
              4,
              false,
              value -> Float.floatToIntBits(Numeric.finite(value).floatValue()));
      case DOUBLE, UNSIGNED_DOUBLE ->
          new Numeric(
              "DOUBLE",
              Numeric.DOUBLE,
              8,
              false,
              value -> Double.doubleToLongBits(Numeric.finite(value).doubleValue()));
      case DECIMAL ->
          type.size() == DataType.UNSET || type.scale() > Decimal.MAX_SCALE
              ? Chars.text(DataType.UNSET, type::format)
              : new Decimal(type.size(), Math.max(0, type.scale()));
      case CHAR, VARCHAR -> Chars.text(type.size(), String.class::cast);
      // MySQL's JSON keeps a number as a double at best.
      case JSON -> Chars.text(DataType.UNSET, String.class::cast);
      case BINARY, VARBINARY, VARBINARY_ENCODED ->
          new Chars(DataType.UNSET, true, byte[].class::cast);
      case DATE, TIME, UNSIGNED_DATE, UNSIGNED_TIME -> new Datetime();
      // MySQL's times end at the microsecond.
      case TIMESTAMP, UNSIGNED_TIMESTAMP ->
          Chars.text(Datetime.TEXT_LENGTH, value -> Datetime.TEXT.format((Instant) value));
    };
  }

  private static String json(DataType type, Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JsonMapper.shared().createGenerator(text)) {
      type.writeJson(value, out);
    }
    return text.toString();
  }

  /** As a column's definition spells it. */
  String sql();

  /** Its number in a table map. */
  int code();

  /** Appends what a table map says of it beside its number. */
  void writeMetadata(ByteSink out);

  /**
   * Appends a value to a row.
   *
   * @throws IllegalArgumentException with what kind of value it is, if it does not fit. It has then
   *     appended nothing.
   */
  void write(Object value, ByteSink out);

  /** A whole or floating number, whose bits are copied. */
  record Numeric(String sql, int code, int width, boolean unsigned, ToLongFunction<Object> bits)
      implements MysqlType {
    static final int FLOAT = 4;
    static final int DOUBLE = 5;

    static Numeric whole(String sql, int code, int width, boolean unsigned) {
      return new Numeric(sql, code, width, unsigned, value -> ((Number) value).longValue());
    }

    /** An event could carry the bits of any other, but a replica would show it as 0. */
    static Number finite(Object value) {
      Number number = (Number) value;
      checkArgument(
          Double.isFinite(number.doubleValue()), "NaN or an infinity, which MySQL does not have");
      return number;
    }

    @Override
    public void writeMetadata(ByteSink out) {
      if (code == FLOAT || code == DOUBLE) {
        out.put(width);
      }
    }

    @Override
    public void write(Object value, ByteSink out) {
      putInt(bits.applyAsLong(value), width, out);
    }
  }

  /**
   * Groups of nine digits in four bytes each, counted outwards from the point, with a shorter group
   * at either end. A negative number has all bits inverted, and then the first bit of any is
   * flipped.
   */
  record Decimal(int precision, int scale) implements MysqlType {
    static final int MAX_SCALE = 30;
    private static final int GROUP = 9;
    private static final int[] GROUP_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

    @Override
    public String sql() {
      return "DECIMAL(" + precision + "," + scale + ")";
    }

    @Override
    public int code() {
      return 246;
    }

    @Override
    public void writeMetadata(ByteSink out) {
      out.put(precision);
      out.put(scale);
    }

    @Override
    public void write(Object value, ByteSink out) {
      BigDecimal number = (BigDecimal) value;
      String digits =
          Strings.padStart(number.abs().movePointRight(scale).toPlainString(), precision, '0');
      int invert = number.signum() < 0 ? -1 : 0;
      int start = out.size();
      int leading = (precision - scale) % GROUP;
      for (int from = 0, to = leading > 0 ? leading : GROUP;
          from < precision;
          from = to, to += GROUP) {
        int end = Math.min(to, precision);
        out.putFixed(Integer.parseInt(digits, from, end, 10) ^ invert, GROUP_BYTES[end - from]);
      }
      out.array()[start] ^= (byte) 0x80;
    }
  }

  /** An instant to the millisecond, in UTC. */
  record Datetime() implements MysqlType {
    static final DateTimeFormatter TEXT =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    static final int TEXT_LENGTH = 35;
    private static final long POSITIVE = 1L << 39;

    @Override
    public String sql() {
      return "DATETIME(3)";
    }

    @Override
    public int code() {
      return 18;
    }

    @Override
    public void writeMetadata(ByteSink out) {
      out.put(3);
    }

    @Override
    public void write(Object value, ByteSink out) {
      Instant instant = (Instant) value;
      LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      checkArgument(
          time.getYear() >= 1 && time.getYear() <= 9999,
          "an instant outside the years 1 to 9999, which a DATETIME cannot hold");
      long day = (time.getYear() * 13L + time.getMonthValue()) << 5 | time.getDayOfMonth();
      out.putFixed(
          POSITIVE | day << 17 | (time.getHour() << 12 | time.getMinute() << 6 | time.getSecond()),
          5);
      out.putFixed(time.get(ChronoField.MILLI_OF_SECOND) * 10L, 2);
    }
  }

  /**
   * Text or bytes. Bytes are always a BLOB, as clients take a VARBINARY for text.
   *
   * @param length the characters of a VARCHAR, or {@link DataType#UNSET} for any number
   */
  record Chars(int length, boolean binary, Function<Object, byte[]> bytes) implements MysqlType {
    static final int CHARACTER_BYTES = 4;

    /** All of a row's VARCHARs share 64 KB in MySQL. */
    private static final int LONGEST_VARCHAR = 255;

    static Chars text(int length, Function<Object, String> text) {
      return new Chars(
          length > LONGEST_VARCHAR ? DataType.UNSET : length,
          false,
          value -> text.apply(value).getBytes(UTF_8));
    }

    boolean isLong() {
      return length == DataType.UNSET;
    }

    int collation() {
      return binary ? 63 : UTF8;
    }

    @Override
    public String sql() {
      return binary ? "LONGBLOB" : isLong() ? "LONGTEXT" : "VARCHAR(" + length + ")";
    }

    @Override
    public int code() {
      return isLong() ? 252 : 15;
    }

    @Override
    public void writeMetadata(ByteSink out) {
      if (isLong()) {
        out.put(countWidth());
      } else {
        putInt((long) length * CHARACTER_BYTES, 2, out);
      }
    }

    @Override
    public void write(Object value, ByteSink out) {
      byte[] content = bytes.apply(value);
      putInt(content.length, countWidth(), out);
      out.put(content);
    }

    void writeEmpty(ByteSink out) {
      putInt(0, countWidth(), out);
    }

    private int countWidth() {
      return isLong() ? 4 : length * CHARACTER_BYTES < 256 ? 1 : 2;
    }
  }
}
