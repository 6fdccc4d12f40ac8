package dev.braid.core.sql.phoenix.bookmark;

import dev.braid.core.BraidException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.Token;
import java.util.function.Consumer;
import java.util.function.Function;

/** The text of a cursor's state. */
public final class StateText {
  private static final Token TOKEN = new Token("x", 1);

  private StateText() {}

  public static String write(Consumer<ByteSink> content) {
    return TOKEN.write(content);
  }

  public static <T> T read(String text, Function<ByteCursor, T> content) {
    try {
      return TOKEN.read(text, content);
    } catch (IllegalArgumentException e) {
      throw new BraidException(
          "This position in a Phoenix stream cannot be read: " + e.getMessage() + ".", e);
    }
  }
}
