package dev.braid.delivery.kafka;

import java.io.ByteArrayOutputStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** One generator that writes many JSON texts, each into an array of its own. Not thread-safe. */
public final class JsonBuffer {
  private static final JsonFactory JSON =
      JsonFactory.builder().rootValueSeparator((String) null).build();

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), bytes);

  public JsonGenerator out() {
    return out;
  }

  /** What has been written since the last call. */
  public byte[] take() {
    out.flush();
    byte[] text = bytes.toByteArray();
    bytes.reset();
    return text;
  }
}
