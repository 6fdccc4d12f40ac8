package dev.braid.benchmarks.measure;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Takes samples, and prints them as rows of a Markdown table. */
public final class Report {
  public static final int ROUNDS = 5;
  public static final List<String> COLUMNS = List.of("path", "median", "least to most");

  private static final Duration GLANCE = Duration.ofMillis(50);
  private static final int MOST_GLANCES = 60;

  /** Work whose time is taken. */
  public interface Timed {
    void run() throws Exception;
  }

  private Report() {}

  /** A size, as {@code --scale} has it. */
  public static int scaled(int size) {
    return (int) Math.max(1, size * Options.get("scale").map(Double::parseDouble).orElse(1.0));
  }

  public static void compare(String unit, Map<String, Callable<Double>> paths) throws Exception {
    compare(unit, 1, paths);
  }

  public static void compare(String unit, int warmUps, Map<String, Callable<Double>> paths)
      throws Exception {
    inTurn(paths, warmUps).forEach((path, samples) -> row(path, unit, samples.values()));
  }

  /**
   * Takes the paths in turn in each round, so that a change in the machine's load hits them all.
   * The first round warms up, and does not count.
   */
  public static <K> Map<K, Samples> inTurn(Map<K, Callable<Double>> paths) throws Exception {
    return inTurn(paths, 1);
  }

  /** For paths whose code is still being compiled after one round. */
  public static <K> Map<K, Samples> inTurn(Map<K, Callable<Double>> paths, int warmUps)
      throws Exception {
    sample(paths, warmUps);
    return sample(paths, Options.rounds(ROUNDS));
  }

  public static Samples inTurn(Callable<Double> path) throws Exception {
    return inTurn(Map.of("", path)).values().iterator().next();
  }

  @CanIgnoreReturnValue
  public static <K> Map<K, Samples> sample(Map<K, Callable<Double>> paths, int rounds)
      throws Exception {
    Map<K, List<Double>> samples = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Map.Entry<K, Callable<Double>> path : paths.entrySet()) {
        settle();
        samples
            .computeIfAbsent(path.getKey(), unused -> new ArrayList<>())
            .add(path.getValue().call());
      }
    }
    return ImmutableMap.copyOf(Maps.transformValues(samples, Samples::new));
  }

  /** Lets background work end, so that one path's compactions do not slow the next path. */
  public static void settle() throws InterruptedException {
    for (int i = 0; i < MOST_GLANCES; i++) {
      Duration before = Jvm.processorTime();
      Thread.sleep(GLANCE.toMillis());
      if (Jvm.processorTime().minus(before).compareTo(GLANCE.dividedBy(4)) < 0) {
        return;
      }
    }
  }

  public static double seconds(Timed work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  public static void header() {
    header(COLUMNS);
  }

  public static void header(List<String> columns) {
    System.out.println();
    line(columns);
    System.out.println("|---".repeat(columns.size()) + "|");
  }

  public static void row(String path, String unit, List<Double> values) {
    Samples samples = new Samples(values);
    line(List.of(path, samples.median(unit), samples.spread()));
  }

  public static void line(List<String> cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }
}
