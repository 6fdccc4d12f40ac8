package dev.braid.engine.syntax;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import dev.braid.core.schema.Spelling;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.grammar.SqlLexer;
import dev.braid.engine.grammar.SqlParser.NameContext;
import dev.braid.engine.grammar.SqlParser.TypeContext;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads places, names, literals and types. */
final class Lexemes {
  private static final int MAX_PRECISION = 38;
  private static final MathContext DECIMAL = new MathContext(MAX_PRECISION);
  private static final int DIGITS_THAT_FIT_A_LONG = 18;

  private static final Map<String, SqlType> TYPES = new LinkedHashMap<>();

  static {
    for (SqlType type : SqlType.values()) {
      TYPES.put(type.name(), type);
    }
    TYPES.put("BSON", SqlType.JSON);
    TYPES.put("INT", SqlType.INTEGER);
    TYPES.put("NUMERIC", SqlType.DECIMAL);
    TYPES.put("REAL", SqlType.FLOAT);
    TYPES.put("TEXT", SqlType.VARCHAR);
  }

  private Lexemes() {}

  static Location at(Token token) {
    return new Location(token.getLine(), token.getCharPositionInLine() + 1);
  }

  static Location at(ParserRuleContext rule) {
    return at(rule.getStart());
  }

  static String name(NameContext name) {
    Token token = name.getStart();
    String text = word(token);
    if (token.getType() != SqlLexer.QUOTED) {
      return text.toUpperCase(Locale.ROOT);
    } else if (text.equals("\"\"")) {
      throw ErrorCode.SYNTAX.at(at(token), "A name cannot be empty.");
    }
    return text.substring(1, text.length() - 1).replace("\"\"", "\"");
  }

  static List<String> names(List<NameContext> names) {
    List<String> texts = new ArrayList<>(names.size());
    for (NameContext name : names) {
      texts.add(name(name));
    }
    return texts;
  }

  static @Nullable Object literal(Token token, String sign) {
    return switch (token.getType()) {
      case SqlLexer.INTEGER -> whole(sign + word(token));
      case SqlLexer.DECIMAL -> new BigDecimal(sign + word(token), DECIMAL);
      case SqlLexer.DOUBLE -> floating(sign + word(token), token);
      case SqlLexer.STRING -> string(token);
      case SqlLexer.HEX -> bytes(token);
      case SqlLexer.TRUE -> true;
      case SqlLexer.FALSE -> false;
      default -> null;
    };
  }

  private static Object whole(String digits) {
    if (digits.length() > DIGITS_THAT_FIT_A_LONG
        && new BigInteger(digits).bitLength() >= Long.SIZE) {
      return new BigDecimal(digits, DECIMAL);
    }
    long value = Long.parseLong(digits);
    return value == (int) value ? (Object) (int) value : (Object) value;
  }

  private static double floating(String text, Token token) {
    double value = Double.parseDouble(text);
    if (Double.isInfinite(value)) {
      throw ErrorCode.OUT_OF_RANGE.at(at(token), "The number is too large for DOUBLE.");
    }
    return value;
  }

  /** As in Phoenix, a backslash escapes a few characters, and stands for itself before others. */
  static String string(Token token) {
    String quoted = token.getText();
    String body = quoted.substring(1, quoted.length() - 1);
    if (body.indexOf('\\') < 0) {
      return body.replace("''", "'");
    }
    StringBuilder text = new StringBuilder(body.length());
    for (int i = 0; i < body.length(); i++) {
      char next = body.charAt(i);
      int escape = next == '\\' ? "nrtbf\"'\\".indexOf(body.charAt(i + 1)) : -1;
      text.append(escape < 0 ? next : "\n\r\t\b\f\"'\\".charAt(escape));
      if (escape >= 0 || next == '\'') {
        i++;
      }
    }
    return text.toString();
  }

  private static byte[] bytes(Token token) {
    String text = token.getText();
    String digits = text.substring(2, text.length() - 1).replace(" ", "");
    try {
      return Character.toLowerCase(text.charAt(0)) == 'b'
          ? bits(digits)
          : HexFormat.of().parseHex(digits);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.SYNTAX.at(
          at(token),
          "Write bytes as pairs of hex digits, such as X'00FF', or as eights of bits, such as B'00000001'.");
    }
  }

  private static byte[] bits(String digits) {
    checkArgument(digits.length() % Byte.SIZE == 0 && CharMatcher.anyOf("01").matchesAllOf(digits));
    byte[] bytes = new byte[digits.length() / Byte.SIZE];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(digits, i * Byte.SIZE, (i + 1) * Byte.SIZE, 2);
    }
    return bytes;
  }

  static SqlType baseType(NameContext name) {
    SqlType base = TYPES.get(name(name));
    if (base == null) {
      throw ErrorCode.ILLEGAL_DATA.at(
          at(name),
          "There is no type " + name(name) + "." + Spelling.advice(name(name), TYPES.keySet()));
    }
    return base;
  }

  /** As in Phoenix, a length is ignored on a type that has none, and so is an array's size. */
  static DataType type(TypeContext type) {
    SqlType base = baseType(type.name());
    boolean array = type.ARRAY() != null || type.brackets != null;
    if (type.size == null) {
      return new DataType(base, DataType.UNSET, DataType.UNSET, array);
    }
    int size = count(type.size);
    if (base == SqlType.DECIMAL) {
      if (size < 1 || size > MAX_PRECISION) {
        throw ErrorCode.OUT_OF_RANGE.at(
            at(type.size), "A DECIMAL has 1 to " + MAX_PRECISION + " digits.");
      }
      return new DataType(
          base, size, type.scale == null ? 0 : Math.min(size, count(type.scale)), array);
    } else if (size < 1) {
      throw ErrorCode.BAD_LENGTH.at(at(type.size), "A length must be at least 1.");
    }
    boolean sized =
        switch (base) {
          case CHAR, VARCHAR, BINARY, VARBINARY, VARBINARY_ENCODED -> true;
          default -> false;
        };
    if ((base == SqlType.CHAR || base == SqlType.BINARY) && size > Short.MAX_VALUE) {
      throw ErrorCode.OUT_OF_RANGE.at(
          at(type.size),
          base + " holds at most " + Short.MAX_VALUE + " bytes. Use VAR" + base + ".");
    }
    return new DataType(base, sized ? size : DataType.UNSET, DataType.UNSET, array);
  }

  private static int count(Token digits) {
    if (whole(word(digits)) instanceof Integer count) {
      return count;
    }
    throw ErrorCode.OUT_OF_RANGE.at(at(digits), "The length is too large.");
  }

  static String word(Token token) {
    if (token.getStopIndex() - token.getStartIndex() >= SyntaxLimits.WORD) {
      throw ErrorCode.TOO_COMPLEX.at(
          at(token), "A name or number is over the limit of " + SyntaxLimits.WORD + " characters.");
    }
    return token.getText();
  }
}
