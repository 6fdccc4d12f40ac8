package dev.braid.delivery.kafka.publish;

import org.apache.kafka.common.utils.Utils;

/**
 * A topic as it was last described.
 *
 * @param maxBytes its limit on a record
 * @param expires whether retention deletes its records
 */
public record Topic(String name, int partitions, int maxBytes, boolean compacted, boolean expires) {
  /** As Kafka's own producer chooses, but among the partitions that are known here. */
  public int partitionOf(byte[] key) {
    return Utils.toPositive(Utils.murmur2(key)) % partitions;
  }
}
