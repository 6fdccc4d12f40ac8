package dev.braid.server.text;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A table that takes its column widths from its first rows and then streams, so that its memory is
 * bounded. A value that is wider than its column is shown whole.
 */
public final class TextTable {
  /** A column's title, and whether its values are numbers, which line up on the right. */
  public record Heading(String title, boolean numeric) {}

  private static final int MAX_MEASURED_ROWS = 1000;
  private static final int MAX_MEASURED_CHARS = 1 << 20;
  private static final int MAX_WIDTH = 60;
  private static final String GAP = "  ";

  private final List<Heading> headings;
  private final Consumer<String> lines;
  private final int[] widths;
  private final List<List<String>> held = new ArrayList<>();
  private long heldChars;
  private boolean streaming;

  public TextTable(List<Heading> headings, Consumer<String> lines) {
    this.headings = headings;
    this.lines = lines;
    this.widths = new int[headings.size()];
    add(headings.stream().map(Heading::title).toList());
  }

  public void add(List<String> values) {
    List<String> row = values.stream().map(Printable::escapeValue).toList();
    if (streaming) {
      print(row);
      return;
    }
    held.add(row);
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, Printable.width(row.get(i))));
      heldChars += row.get(i).length();
    }
    if (held.size() > MAX_MEASURED_ROWS || heldChars > MAX_MEASURED_CHARS) {
      flush();
    }
  }

  /** Prints the rows that are still held. */
  public void flush() {
    if (!streaming) {
      streaming = true;
      held.add(1, IntStream.of(widths).mapToObj("─"::repeat).toList());
      held.forEach(this::print);
      held.clear();
    }
  }

  private void print(List<String> row) {
    StringJoiner line = new StringJoiner(GAP);
    for (int i = 0; i < widths.length; i++) {
      String value = row.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - Printable.width(value)));
      if (headings.get(i).numeric()) {
        line.add(padding + value);
      } else {
        line.add(i == widths.length - 1 ? value : value + padding);
      }
    }
    lines.accept(line.toString());
  }
}
