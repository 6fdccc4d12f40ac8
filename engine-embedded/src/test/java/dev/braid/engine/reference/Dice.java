package dev.braid.engine.reference;

import java.util.List;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** The choices of one seed. */
record Dice(RandomGenerator random) {
  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int chances) {
    return below(chances) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String word(String... choices) {
    return pick(List.of(choices));
  }

  /** At least one. */
  <T> List<T> upTo(int most, Supplier<T> maker) {
    return Stream.generate(maker).limit(1L + below(most)).toList();
  }

  /** A part of a statement, half of the time. */
  Text maybe(Supplier<Text> part) {
    return oneIn(2) ? part.get() : Text.NONE;
  }
}
