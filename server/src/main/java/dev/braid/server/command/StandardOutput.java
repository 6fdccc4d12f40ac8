package dev.braid.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/**
 * Standard output as buffered lines of UTF-8. Unlike {@link System#out} it does not hide a failure
 * to write, and after one every later write fails too, so that what was written has no hole.
 */
final class StandardOutput {
  /** Nothing more can be written. */
  static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failed(IOException cause) {
      super(cause.getMessage(), cause);
    }

    /** Java reports EPIPE only in the text. */
    boolean isClosedPipe() {
      return String.valueOf(getMessage()).contains("Broken pipe");
    }
  }

  private interface Write {
    void run() throws IOException;
  }

  private static final int BUFFER_BYTES = 1 << 16;

  private final OutputStream bytes;
  private @Nullable JsonGenerator json;
  private @Nullable IOException failure;

  StandardOutput(OutputStream target) {
    this.bytes = new BufferedOutputStream(target, BUFFER_BYTES);
  }

  void line(String text) {
    attempt(
        () -> {
          bytes.write(text.getBytes(UTF_8));
          bytes.write('\n');
        });
  }

  /** The generator that {@link #jsonLine} hands out. */
  private JsonGenerator json() {
    if (json == null) {
      json =
          JsonFactory.builder()
              .rootValueSeparator("")
              .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
              .build()
              .createGenerator(ObjectWriteContext.empty(), bytes);
    }
    return json;
  }

  void jsonLine(Consumer<JsonGenerator> value) {
    attempt(
        () -> {
          value.accept(json());
          json().writeRaw('\n').flush();
        });
  }

  void flush() {
    attempt(bytes::flush);
  }

  private synchronized void attempt(Write write) {
    try {
      if (failure == null) {
        write.run();
        return;
      }
    } catch (IOException e) {
      failure = e;
    } catch (JacksonIOException e) {
      failure = e.getCause();
    }
    throw new Failed(requireNonNull(failure));
  }
}
