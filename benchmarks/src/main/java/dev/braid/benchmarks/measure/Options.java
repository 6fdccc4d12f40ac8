package dev.braid.benchmarks.measure;

import java.util.Optional;

/** How much to measure. The options are system properties, so that each JVM hands them on. */
public final class Options {
  static final String PREFIX = "benchmarks.";

  private Options() {}

  public static void set(String name, Object value) {
    System.setProperty(PREFIX + name, value.toString());
  }

  public static Optional<String> get(String name) {
    return Optional.ofNullable(System.getProperty(PREFIX + name));
  }

  /** How many rounds count, after those that warm up. */
  public static int rounds(int unlessGiven) {
    return get("rounds").map(Integer::parseInt).orElse(unlessGiven);
  }
}
