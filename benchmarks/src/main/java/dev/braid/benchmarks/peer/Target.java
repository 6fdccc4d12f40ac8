package dev.braid.benchmarks.peer;

import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.measure.Samples;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;

/** What a figure of Braid's, or its ratio to another, should be. */
record Target(String text, Optional<DoublePredicate> test) {
  static final List<String> COLUMNS =
      List.of("path", "Braid", "the peer", "ratio", "target", "met");
  static final Target NONE = new Target("none", Optional.empty());

  static Target atLeast(double ratio) {
    return new Target("at least " + plain(ratio) + "x", Optional.of(value -> value >= ratio));
  }

  static Target atMost(double ratio) {
    return new Target("at most " + plain(ratio) + "x", Optional.of(value -> value <= ratio));
  }

  /** A row that holds the ratio of the medians to this target. */
  List<String> compare(String path, String unit, Samples braid, Samples peer) {
    double ratio = braid.median() / peer.median();
    String met = test.map(target -> verdict(target.test(ratio))).orElse("");
    return List.of(path, braid.text(unit), peer.text(unit), Samples.format(ratio) + "x", text, met);
  }

  /** Prints a row that has no peer. */
  static void under(double limit, String path, String unit, Samples braid) {
    Report.line(
        List.of(
            path,
            braid.text(unit),
            "",
            "",
            "under " + plain(limit) + " " + unit,
            verdict(Samples.shown(braid.median()) < limit)));
  }

  private static String verdict(boolean met) {
    return met ? "yes" : "**no**";
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
