package dev.braid.benchmarks.wide;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.braid.benchmarks.measure.Footprint;
import dev.braid.benchmarks.measure.Options;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.measure.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;

/** Runs a suite of cases at both sizes, each size in a database of its own. */
public final class Wide {
  public static final List<String> COLUMNS =
      List.of(
          "path",
          "size",
          "µs an event",
          "at ten times the size",
          "growth",
          "live heap, MB",
          "resident set, MB");

  static final String BEYOND_HEAP = "beyond-heap";

  private static final int FACTOR = 10;
  private static final int ROUNDS = 3;

  private Wide() {}

  public static Set<String> suites() {
    return Cases.suites().keySet();
  }

  /** The heap is all resident from the start, so that only other memory makes the set grow. */
  public static List<String> flags(String suite) {
    String heap = suite.equals(BEYOND_HEAP) ? "32m" : "256m";
    return List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch");
  }

  /**
   * Memory is watched first, which also warms up, and at the small size before any large data
   * exists.
   */
  public static void run(String suite, String url) throws Exception {
    String only = Options.get("only").orElse("");
    List<Case> cases =
        requireNonNull(Cases.suites().get(suite)).stream()
            .filter(row -> row.path().contains(only))
            .toList();
    try (Site small = new Site(url + "-small");
        Site large = new Site(url + "-large")) {
      List<Footprint> before = new ArrayList<>();
      for (Case row : cases) {
        before.add(row.run(small, 1, true).footprint());
      }
      small.close();
      List<Footprint> after = new ArrayList<>();
      for (Case row : cases) {
        after.add(row.run(large, FACTOR, true).footprint());
      }
      for (int i = 0; i < cases.size(); i++) {
        Case row = cases.get(i);
        List<Samples> times =
            List.copyOf(
                Report.sample(
                        ImmutableMap.<Site, Callable<Double>>of(
                            small, () -> row.run(small, 1, false).microsPerEvent(),
                            large, () -> row.run(large, FACTOR, false).microsPerEvent()),
                        Options.rounds(ROUNDS))
                    .values());
        Report.line(
            List.of(
                row.path(),
                String.format(Locale.ROOT, "%,d %s", row.size(), row.unit()),
                times.get(0).text(""),
                times.get(1).text(""),
                Samples.format(times.get(1).median() / times.get(0).median()) + "x",
                before.get(i).liveHeap() + " → " + after.get(i).liveHeap(),
                before.get(i).resident() + " → " + after.get(i).resident()));
      }
    }
  }
}
