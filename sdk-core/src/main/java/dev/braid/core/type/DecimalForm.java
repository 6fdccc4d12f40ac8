package dev.braid.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import tools.jackson.core.JsonGenerator;

/**
 * DECIMAL. A value has its column's scale, or no trailing zeros in its fraction if the column
 * declares none, so equal numbers have equal bytes.
 */
final class DecimalForm implements Form {

  private static final int MAX_DIGITS = 38;
  private static final int MAX_EXPONENT = 400;

  /** A number as the decimal that a person would read it as. */
  static BigDecimal exact(Object value, Object target) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    if (value instanceof Number number
        && (value instanceof BigInteger || Double.isFinite(number.doubleValue()))) {
      return new BigDecimal(number.toString());
    }
    throw ValueException.mismatch(value, target.toString());
  }

  @Override
  public Class<?> javaClass() {
    return BigDecimal.class;
  }

  @Override
  public Object coerce(Object value, DataType type) {
    BigDecimal number = exact(value, type);
    long wholeDigits = number.signum() == 0 ? 0 : (long) number.precision() - number.scale();
    if (type.size() != DataType.UNSET) {
      int scale = Math.max(type.scale(), 0);
      if (wholeDigits > type.size() - scale) {
        throw ValueException.tooLarge(type);
      }
      // Phoenix cuts the digits past the scale. A tiny number is zero at once, whatever its
      // exponent.
      return (wholeDigits <= -scale ? BigDecimal.ZERO : number).setScale(scale, RoundingMode.DOWN);
    }
    BigDecimal stripped = number.stripTrailingZeros();
    if (Math.abs(wholeDigits) > MAX_EXPONENT || stripped.precision() > MAX_DIGITS) {
      throw ValueException.tooLarge(
          "A DECIMAL holds "
              + MAX_DIGITS
              + " digits, with an exponent of up to "
              + MAX_EXPONENT
              + " either way.");
    }
    return stripped.scale() < 0 ? stripped.setScale(0, RoundingMode.UNNECESSARY) : stripped;
  }

  @Override
  public void write(Object value, ByteSink out) {
    BigDecimal number = (BigDecimal) value;
    out.putVarint(number.scale());
    if (number.precision() <= 18) {
      out.putSigned(number.scaleByPowerOfTen(number.scale()).longValue());
    } else {
      out.put(number.unscaledValue().toByteArray());
    }
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    ByteCursor in = new ByteCursor(bytes, offset);
    int scale = in.count();
    int rest = offset + length - in.position();
    return rest <= Long.BYTES
        ? BigDecimal.valueOf(in.fixed(rest), scale)
        : new BigDecimal(new BigInteger(bytes, in.position(), rest), scale);
  }

  /** The sign, the exponent, then the digits; all but the sign are inverted below zero. */
  @Override
  public void writeKey(Object value, DataType type, ByteSink out) {
    BigDecimal number = ((BigDecimal) value).stripTrailingZeros();
    out.put(0x80 + number.signum());
    if (number.signum() == 0) {
      return;
    }
    int invert = number.signum() < 0 ? -1 : 0;
    out.putFixed((0x4040 + number.precision() - number.scale()) ^ invert, 2);
    for (byte digit : number.unscaledValue().abs().toString().getBytes(UTF_8)) {
      out.put(digit ^ invert);
    }
    out.put(' ' ^ invert);
  }

  @Override
  public boolean hasFixedKey(DataType type) {
    return false;
  }

  @Override
  public String format(Object value) {
    return ((BigDecimal) value).toPlainString();
  }

  @Override
  public void writeJson(Object value, JsonGenerator out) {
    out.writeNumber(format(value));
  }

  /** Most amounts fit a long, and their digits need only a point put in. */
  @Override
  public void writeJson(byte[] bytes, int offset, int length, JsonBuffer out) {
    int scale = bytes[offset];
    long digits =
        scale >= 0 && length <= 1 + Long.BYTES
            ? ByteCursor.signed(bytes, offset + 1, length - 1)
            : -1;
    if (digits < 0) {
      Form.super.writeJson(bytes, offset, length, out);
    } else {
      out.putDecimal(digits, scale);
    }
  }

  @Override
  public void writeImage(Object value, JsonGenerator out) {
    out.writeNumber(((BigDecimal) value).stripTrailingZeros().toString());
  }

  @Override
  public Object parseImage(String text, ImageDialect dialect) {
    return new BigDecimal(text);
  }

  @Override
  public String formatElement(Object value) {
    return ((BigDecimal) value).stripTrailingZeros().toPlainString();
  }
}
