package dev.braid.server.console;

import com.google.common.collect.EvictingQueue;
import java.util.List;
import java.util.Queue;

/** The latest readings of one lag. */
final class LagHistory {
  private static final int READINGS = 120;

  /** Both are in milliseconds. */
  record Sample(long at, long lag) {}

  private final Queue<Sample> samples = EvictingQueue.create(READINGS);

  /** Adds a reading, and gives them all, oldest first. */
  List<Sample> add(long at, long lag) {
    samples.add(new Sample(at, lag));
    return List.copyOf(samples);
  }
}
