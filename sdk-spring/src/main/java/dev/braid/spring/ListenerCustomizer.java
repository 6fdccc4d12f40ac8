package dev.braid.spring;

import dev.braid.reactor.ConsumerGroup;

/**
 * A bean that gives listeners the settings that the annotation lacks, such as a dead letter
 * handler.
 */
@FunctionalInterface
public interface ListenerCustomizer {
  /**
   * Returns the group with more settings, or as it is.
   *
   * @param name the listener's group, or {@code Class.method} if it has none
   */
  ConsumerGroup customize(String name, ConsumerGroup group);
}
