package dev.braid.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** Takes samples, and prints them as rows of a Markdown table. */
final class Report {
  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS = 5;

  interface Timed {
    void run() throws Exception;
  }

  private Report() {}

  /**
   * Takes the paths in turn in each round, so that a change in the machine's load hits them all.
   */
  static void compare(String unit, Map<String, Callable<Double>> paths) throws Exception {
    Map<String, List<Double>> samples = new LinkedHashMap<>();
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (Map.Entry<String, Callable<Double>> path : paths.entrySet()) {
        double sample = path.getValue().call();
        if (round >= 0) {
          samples.computeIfAbsent(path.getKey(), unused -> new ArrayList<>()).add(sample);
        }
      }
    }
    samples.forEach((path, values) -> row(path, unit, values));
  }

  static void header() {
    System.out.println("| path | median | least to most |\n|---|---|---|");
  }

  static double seconds(Timed work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static void row(String path, String unit, List<Double> samples) {
    List<Double> sorted = samples.stream().sorted().toList();
    String spread =
        sorted.size() == 1
            ? "one run"
            : format(sorted.get(0)) + " to " + format(sorted.get(sorted.size() - 1));
    System.out.println(
        "| "
            + path
            + " | "
            + format(sorted.get(sorted.size() / 2))
            + " "
            + unit
            + " | "
            + spread
            + " |");
  }

  private static String format(double value) {
    return String.format(
        Locale.ROOT,
        value < 100 ? "%.2f" : "%,.0f",
        new BigDecimal(value).round(new MathContext(3)));
  }
}
