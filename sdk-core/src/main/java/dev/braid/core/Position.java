package dev.braid.core;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.Token;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A place in a stream, to resume from with {@link Start#after}. {@link #toString} gives text that
 * is safe in URLs and SQL strings, and {@link #parse} reads it back. A position from one source
 * works through any other source of the same database.
 *
 * <p>The positions of one run of transactions rise strictly.
 */
public record Position(List<Part> parts) implements Comparable<Position> {
  private static final Token TEXT = new Token("braid", 1);

  /** The progress in one CDC object, whose identity tells it from a namesake. */
  public record Part(TableName stream, String identity, Progress progress) {
    public Part with(Progress next) {
      return new Part(stream, identity, next);
    }
  }

  public Position {
    parts = List.copyOf(parts);
    checkArgument(!parts.isEmpty(), "A position needs a stream.");
  }

  /**
   * Reads the text form.
   *
   * @throws BraidException if it is not a position
   */
  public static Position parse(String text) {
    try {
      return TEXT.read(text, Position::read);
    } catch (IllegalArgumentException e) {
      throw new BraidException(
          "The text is not a position: "
              + e.getMessage()
              + ". Pass all of what Position.toString() gave.",
          e);
    }
  }

  /** No unread change is older than this. */
  public Hlc timestamp() {
    return low().timestamp();
  }

  /**
   * The position in the same streams just after a commit, in each stream that is not further on.
   */
  public Position after(Hlc commit) {
    Cursor cursor = Cursor.after(commit);
    return new Position(
        parts.stream()
            .map(
                part ->
                    cursor.compareTo(part.progress.start()) < 0
                        ? part
                        : part.with(Progress.from(cursor)))
            .toList());
  }

  /** This position with another progress in the stream that has an index. */
  public Position with(int stream, Progress progress) {
    List<Part> next = new ArrayList<>(parts);
    next.set(stream, parts.get(stream).with(progress));
    return new Position(next);
  }

  /** Orders by the oldest point that is still unread. */
  @Override
  public int compareTo(Position other) {
    int order = low().compareTo(other.low());
    return order != 0 ? order : Boolean.compare(other.inSnapshot(), inSnapshot());
  }

  private Cursor low() {
    return parts.stream()
        .map(part -> part.progress.low())
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  private boolean inSnapshot() {
    return parts.stream().anyMatch(part -> part.progress.inSnapshot());
  }

  /** Appends the bytes of the stored form. */
  public void write(ByteSink out) {
    out.putVarint(parts.size());
    for (Part part : parts) {
      out.putText(part.stream.schema());
      out.putText(part.stream.name());
      out.putText(part.identity);
      part.progress.write(out);
    }
  }

  /** Reads what {@link #write} wrote. */
  public static Position read(ByteCursor in) {
    List<Part> parts = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      parts.add(new Part(new TableName(in.text(), in.text()), in.text(), Progress.read(in)));
    }
    return new Position(parts);
  }

  @Override
  public String toString() {
    return TEXT.write(this::write);
  }
}
