package dev.braid.delivery.changefeed;

import dev.braid.core.BraidException;
import dev.braid.core.schema.TableName;
import dev.braid.delivery.kafka.publish.TopicNames;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a changefeed's topics hold.
 *
 * @param resolved the time between resolved messages; null for none
 */
record Layout(
    String prefix,
    Envelope envelope,
    boolean diff,
    boolean updated,
    @Nullable Duration resolved,
    boolean scanOnly) {
  enum Envelope {
    WRAPPED,
    ROW,
    KEY_ONLY
  }

  Layout {
    if (envelope != Envelope.WRAPPED && (diff || updated)) {
      throw new BraidException(
          "Only the envelope 'wrapped' has a place for "
              + (diff ? "diff" : "updated")
              + ". Leave one of the two options out.");
    }
  }

  String topicOf(TableName table) {
    return prefix + TopicNames.of(table);
  }

  /** Whether transactions can be made of its messages, which then carry a {@link Tag}. */
  boolean isTagged() {
    return updated && resolved != null;
  }
}
