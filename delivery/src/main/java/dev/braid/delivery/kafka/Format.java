package dev.braid.delivery.kafka;

import dev.braid.core.event.PackedEvent;
import dev.braid.delivery.kafka.publish.Topic;

/**
 * The bytes of a change's record. Keys differ between tables, so that compaction in a shared topic
 * keeps the rows of each.
 */
interface Format {
  byte[] key(PackedEvent event);

  byte[] value(PackedEvent event);

  /** Whether a tombstone follows a delete in this topic. */
  boolean buries(Topic topic);
}
