package dev.braid.delivery.kafka.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.bytes.Token;
import dev.braid.core.wire.Wire;
import java.util.List;

/**
 * What each Kafka transaction says of itself.
 *
 * @param writer the {@link Claim} that it was written under
 * @param position everything up to here is in Kafka, and nothing else
 * @param topics all that the delivery has used so far
 */
record Receipt(long writer, Position position, List<String> topics) {
  private static final Token TEXT = new Token("kafka", 1);

  byte[] toBytes() {
    return TEXT.write(
            out -> {
              out.putFixed(writer, Long.BYTES);
              position.write(out);
              Wire.putAll(topics, out::putText, out);
            })
        .getBytes(UTF_8);
  }

  static Receipt of(byte[] bytes) {
    try {
      return TEXT.read(
          new String(bytes, UTF_8),
          in -> new Receipt(in.fixed(Long.BYTES), Position.read(in), Wire.list(in::text, in)));
    } catch (IllegalArgumentException e) {
      throw new BraidException(
          "The delivery's position in Kafka cannot be read: " + e.getMessage() + ".", e);
    }
  }
}
