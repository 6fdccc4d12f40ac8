package dev.braid.core.simulation;

import java.util.function.LongConsumer;

/** Runs a simulation for many seeds, and names the one that fails. */
public final class Seeds {
  private Seeds() {}

  /** The properties {@code simulation.first} and {@code simulation.seeds} choose other seeds. */
  public static void run(int count, LongConsumer simulation) {
    long first = Long.getLong("simulation.first", 0);
    for (long seed = first; seed < first + Long.getLong("simulation.seeds", count); seed++) {
      try {
        simulation.accept(seed);
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(
            "Seed "
                + seed
                + " fails. Repeat it with -Dsimulation.first="
                + seed
                + " -Dsimulation.seeds=1",
            e);
      }
    }
  }

  /** An assertion that costs nothing while it holds. */
  public static void check(boolean holds, String promise, Object detail) {
    if (!holds) {
      throw new AssertionError(promise + ": " + detail);
    }
  }
}
