package dev.braid.core;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/** Where reading begins. */
public sealed interface Start {
  /** The oldest change that is retained. This is the default. */
  static Start earliest() {
    return new Earliest();
  }

  /** The changes that are made after the subscription, or after a group's first start. */
  static Start now() {
    return new Now();
  }

  /**
   * The changes from the millisecond of an instant on. It is an error if some of them have expired.
   */
  static Start at(Instant instant) {
    return new At(requireNonNull(instant, "instant"));
  }

  /** The changes that follow a position. */
  static Start after(Position position) {
    return new After(requireNonNull(position, "position"));
  }

  /** The rows that exist now, as inserts with {@link Origin#SNAPSHOT}, and then the changes. */
  static Start snapshot() {
    return new Snapshot();
  }

  /** See {@link Start#earliest}. */
  record Earliest() implements Start {}

  /** See {@link Start#now}. */
  record Now() implements Start {}

  /** See {@link Start#at}. */
  record At(Instant instant) implements Start {}

  /** See {@link Start#after}. */
  record After(Position position) implements Start {}

  /** See {@link Start#snapshot}. */
  record Snapshot() implements Start {}
}
