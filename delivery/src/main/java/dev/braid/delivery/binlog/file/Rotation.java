package dev.braid.delivery.binlog.file;

import java.time.Duration;

/**
 * When a file ends.
 *
 * @param bytes it ends with the group that passes this size
 * @param age it ends when it is this old, so that retention reaches a quiet stream's changes too
 * @param limit no position is higher
 */
public record Rotation(long bytes, Duration age, long limit) {
  /** Positions have 32 bits. */
  public Rotation(long bytes, Duration age) {
    this(bytes, age, 0xFFFF_FFFFL);
  }
}
