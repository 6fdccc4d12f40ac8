package dev.braid.benchmarks.soak;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Row;
import java.util.Objects;
import tools.jackson.databind.JsonNode;

/** Checks one consumer for loss and order: each change of a row raises its count by one. */
final class Ledger {
  private final String name;
  private final boolean mayRepeat;
  private final long[] counts = new long[Workload.ROWS];
  private long changes;
  private long repeats;

  private Ledger(String name, boolean mayRepeat) {
    this.name = name;
    this.mayRepeat = mayRepeat;
  }

  static Ledger exactlyOnce(String name) {
    return new Ledger(name, false);
  }

  static Ledger atLeastOnce(String name) {
    return new Ledger(name, true);
  }

  void enter(ChangeEvent event) {
    Row row = Objects.requireNonNull(event.after());
    enter(
        ((Number) Objects.requireNonNull(row.get("id"))).intValue(),
        ((Number) Objects.requireNonNull(row.get("n"))).longValue());
  }

  void enter(JsonNode event) {
    enter(event.at("/after/ID").asInt(), event.at("/after/N").asLong());
  }

  synchronized void enter(int row, long count) {
    if (count == counts[row] + 1) {
      counts[row]++;
      changes++;
    } else if (mayRepeat && count <= counts[row]) {
      repeats++;
    } else {
      Soak.fail(
          new IllegalStateException(
              name + " got change " + count + " of row " + row + " after " + counts[row] + "."));
    }
  }

  /** How far a consumer has come. */
  record Total(String name, long changes, long repeats) {}

  synchronized Total total() {
    return new Total(name, changes, repeats);
  }
}
