package dev.braid.core.bytes;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Base64;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** Bytes as URL-safe text: a kind, a format version, a dot, and the bytes with a checksum. */
public final class Token {
  private static final int CHECKSUM_BYTES = 4;

  private final String kind;
  private final int version;
  private final Pattern form;

  public Token(String kind, int version) {
    this.kind = kind;
    this.version = version;
    this.form = Pattern.compile(kind + "(\\d{1,6})\\.");
  }

  public String write(Consumer<ByteSink> body) {
    ByteSink out = new ByteSink(256);
    body.accept(out);
    out.putFixed(checksum(out.array(), out.size()), CHECKSUM_BYTES);
    return kind
        + version
        + "."
        + Base64.getUrlEncoder().withoutPadding().encodeToString(out.toArray());
  }

  /**
   * Reads a token, or throws an {@link IllegalArgumentException} that says what is wrong with it.
   */
  public <T> T read(String text, Function<ByteCursor, T> body) {
    String token = text.strip();
    Matcher parts = form.matcher(token);
    checkArgument(parts.lookingAt(), "it does not start with %s%s and a dot", kind, version);
    checkArgument(
        Integer.parseInt(parts.group(1)) == version,
        "it has format %s, and this release of Braid reads format %s, so upgrade Braid",
        parts.group(1),
        version);
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(token.substring(parts.end()));
      int length = bytes.length - CHECKSUM_BYTES;
      checkArgument(ByteCursor.signed(bytes, length, CHECKSUM_BYTES) == checksum(bytes, length));
      return body.apply(new ByteCursor(bytes, 0));
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
      throw new IllegalArgumentException("it was cut short or altered", e);
    }
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }
}
