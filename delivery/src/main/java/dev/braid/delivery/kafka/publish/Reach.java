package dev.braid.delivery.kafka.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.Token;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that a transaction has written to, which its receipt carries in a header.
 *
 * @param floors for each, an offset that the shift's earlier transactions have stayed below
 */
record Reach(Map<TopicPartition, Long> floors) {
  private static final String HEADER = "reach";
  private static final Token TEXT = new Token(HEADER, 1);

  /**
   * Whether records that hang from these offsets on are all of this transaction, and none of an
   * earlier one.
   */
  boolean isJust(Map<TopicPartition, Long> hanging) {
    return hanging.keySet().equals(floors.keySet())
        && hanging.entrySet().stream()
            .allMatch(start -> start.getValue() >= floors.getOrDefault(start.getKey(), 0L));
  }

  Header toHeader() {
    String text =
        TEXT.write(
            out -> {
              out.putVarint(floors.size());
              floors.forEach(
                  (partition, floor) -> {
                    out.putText(partition.topic());
                    out.putVarint(partition.partition());
                    out.putVarint(floor);
                  });
            });
    return new RecordHeader(HEADER, text.getBytes(UTF_8));
  }

  /** Null if there is none that this release can read. */
  static @Nullable Reach of(Headers headers) {
    Header header = headers.lastHeader(HEADER);
    try {
      return header == null
          ? null
          : TEXT.read(
              new String(header.value(), UTF_8),
              in -> {
                Map<TopicPartition, Long> floors = new HashMap<>();
                for (int left = in.count(); left > 0; left--) {
                  floors.put(new TopicPartition(in.text(), in.count()), in.varint());
                }
                return new Reach(floors);
              });
    } catch (IllegalArgumentException e) {
      return null;
    }
  }
}
