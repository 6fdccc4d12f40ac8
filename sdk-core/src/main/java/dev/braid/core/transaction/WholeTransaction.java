package dev.braid.core.transaction;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Transaction;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.reader.Positions;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;

/**
 * A released commit.
 *
 * @param streams any earlier position in the streams that are read
 */
public record WholeTransaction(Commit changes, Position streams) implements Transaction {
  /** Refuses a source that cannot tell where a transaction ends. */
  public static void requireSupport(List<Feed> feeds) {
    if (!feeds.get(0).isCommitOrdered()) {
      throw new BraidException(
          "Phoenix has no transaction ids or resolved timestamps, so "
              + feeds.get(0).name()
              + " cannot be read as transactions. Use ordered() for timestamp order.");
    }
    for (Feed feed : feeds) {
      if (!feed.hasWholeCommits()) {
        throw new BraidException(
            "The stream "
                + feed.name()
                + " is filtered or compacted, so it cannot give whole transactions. Read its events, or a stream with neither INCLUDE nor COMPACTION.");
      }
    }
  }

  /**
   * The nearest position from which every transaction is whole in all of its streams. The oldest
   * retained point moves on, past the last commit that retention has cut into. Any other moves back
   * to the start of a commit that it cuts. It blocks.
   */
  public static Position align(Position given, List<Feed> feeds) throws SQLException {
    Position position = Positions.requireMatch(given, feeds);
    if (position.equals(Positions.earliest(feeds))) {
      return position.parts().stream()
          .map(part -> part.progress().start())
          .filter(start -> start.sequence() != Cursor.COMPLETE)
          .max(Comparator.naturalOrder())
          .map(evicted -> position.after(evicted.timestamp()))
          .orElse(position);
    }
    return new Position(
        position.parts().stream().map(part -> part.with(align(part.progress()))).toList());
  }

  private static Progress align(Progress progress) {
    Hlc resolved = progress.start().resolved();
    return progress.inSnapshot()
        ? Progress.snapshot(resolved)
        : Progress.from(Cursor.after(resolved));
  }

  @Override
  public Hlc timestamp() {
    return changes.timestamp();
  }

  @Override
  public Position position() {
    return streams.after(timestamp());
  }

  @Override
  public String toString() {
    return "the transaction at " + timestamp();
  }
}
