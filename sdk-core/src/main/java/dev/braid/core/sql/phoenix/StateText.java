package dev.braid.core.sql.phoenix;

import dev.braid.core.BraidException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import java.util.Base64;
import java.util.function.Consumer;
import java.util.function.Function;

/** The text of a cursor's state: a format version and then bytes, in URL-safe base64. */
final class StateText {
  private static final int FORMAT = 1;

  private StateText() {}

  static String write(Consumer<ByteSink> content) {
    ByteSink out = new ByteSink(128);
    out.put(FORMAT);
    content.accept(out);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(out.toArray());
  }

  static <T> T read(String text, Function<ByteCursor, T> content) {
    try {
      ByteCursor in = new ByteCursor(Base64.getUrlDecoder().decode(text), 0);
      int format = in.unsignedByte();
      if (format != FORMAT) {
        throw new BraidException(
            "This position in a Phoenix stream has format "
                + format
                + ", and this Braid reads format "
                + FORMAT
                + ". Use the Braid that wrote it, or a newer one.");
      }
      return content.apply(in);
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
      throw new BraidException(
          "This position in a Phoenix stream is damaged. Resume from another, or from a time.", e);
    }
  }
}
