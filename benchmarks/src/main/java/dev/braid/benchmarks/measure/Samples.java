package dev.braid.benchmarks.measure;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** The figures that one path gave, a round each. */
public record Samples(List<Double> values) {
  public Samples {
    values = values.stream().sorted().toList();
  }

  public double median() {
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  public String median(String unit) {
    return (format(median()) + " " + unit).strip();
  }

  public String spread() {
    return values.size() == 1
        ? "one run"
        : format(values.get(0)) + " to " + format(values.get(values.size() - 1));
  }

  /** The median, with the spread in brackets. */
  public String text(String unit) {
    return median(unit) + " (" + spread() + ")";
  }

  /** A value as it is printed. */
  public static double shown(double value) {
    return Double.parseDouble(format(value).replace(",", ""));
  }

  /** To three digits, and two decimals at most. */
  public static String format(double value) {
    BigDecimal rounded = new BigDecimal(value).round(new MathContext(3));
    double size = rounded.doubleValue();
    return String.format(Locale.ROOT, size < 10 ? "%.2f" : size < 100 ? "%.1f" : "%,.0f", rounded);
  }
}
