package dev.braid.core.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/**
 * JSON in UTF-8, put together from pieces that are already encoded, and from whole values that
 * Jackson writes. Its writer places the punctuation between them. Not thread-safe.
 */
public final class JsonBuffer {
  private static final JsonFactory JSON =
      JsonFactory.builder().rootValueSeparator((String) null).build();
  private static final byte[] QUOTE = {'"'};
  private static final byte[] NULL = piece("null");

  private final ByteSink bytes = new ByteSink(1024);
  private final byte[] digits = new byte[24];
  private @Nullable JsonGenerator generator;

  /** Encodes text that is to stand as it is. */
  public static byte[] piece(String json) {
    return json.getBytes(UTF_8);
  }

  /** Encodes any text as a JSON string. */
  public static byte[] string(String text) {
    return Bytes.concat(QUOTE, new SerializedString(text).asQuotedUTF8(), QUOTE);
  }

  /** All that has been written. */
  public ByteSink bytes() {
    return bytes;
  }

  @CanIgnoreReturnValue
  public JsonBuffer put(char ascii) {
    bytes.put(ascii);
    return this;
  }

  @CanIgnoreReturnValue
  public JsonBuffer put(byte[] piece) {
    bytes.put(piece);
    return this;
  }

  public void putNull() {
    bytes.put(NULL);
  }

  @CanIgnoreReturnValue
  public JsonBuffer putNumber(long value) {
    bytes.put(digits, 0, NumberOutput.outputLong(value, digits, 0));
    return this;
  }

  /** Writes digits that are not negative, with a point before the last {@code scale} of them. */
  public void putDecimal(long unscaled, int scale) {
    int length = NumberOutput.outputLong(unscaled, digits, 0);
    int whole = Math.max(0, length - scale);
    if (whole == 0) {
      bytes.put('0');
    }
    bytes.put(digits, 0, whole);
    if (scale > 0) {
      bytes.put('.');
      for (int zeros = scale - length; zeros > 0; zeros--) {
        bytes.put('0');
      }
      bytes.put(digits, whole, length - whole);
    }
  }

  /** Has Jackson write one whole value. */
  @CanIgnoreReturnValue
  public JsonBuffer putValue(Consumer<JsonGenerator> writer) {
    JsonGenerator out =
        generator != null
            ? generator
            : JSON.createGenerator(ObjectWriteContext.empty(), new Tail());
    // One that fails inside a value is not used again.
    generator = null;
    writer.accept(out);
    out.flush();
    generator = out;
    return this;
  }

  /** Gives what has been written, and begins anew. */
  public byte[] take() {
    byte[] json = bytes.toArray();
    bytes.truncate(0);
    return json;
  }

  /** As {@link #take}, as text. */
  public String takeText() {
    return new String(take(), UTF_8);
  }

  private final class Tail extends OutputStream {
    @Override
    public void write(int value) {
      bytes.put(value);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
      bytes.put(source, offset, length);
    }
  }
}
