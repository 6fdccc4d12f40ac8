package dev.braid.core.reader;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.lineage.Restore;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Turns a {@link Start} into a position in open streams. Calls block. */
public final class Positions {
  private Positions() {}

  /**
   * Resolves a start.
   *
   * @param upTo the end of the reading; a snapshot is taken as of this if it is past
   * @param delay how long ago the caller asked, so that {@link Start#now} misses nothing since
   */
  public static Position resolve(Start start, List<Feed> feeds, Hlc upTo, Supplier<Duration> delay)
      throws SQLException {
    if (start instanceof Start.After after) {
      feeds.forEach(Feed::requireResumable);
      return requireMatch(after.position(), feeds);
    }
    Progress shared = null;
    if (start instanceof Start.At at) {
      shared = Progress.from(Cursor.before(at.instant()));
    } else if (start instanceof Start.Snapshot) {
      shared = Progress.snapshot(snapshotTime(feeds, upTo));
    } else if (start instanceof Start.Now) {
      Hlc now = feeds.get(0).now();
      Duration late = delay.get();
      shared =
          Progress.from(
              late.isZero() ? Cursor.after(now) : Cursor.before(now.toInstant().minus(late)));
    }
    List<Position.Part> parts = new ArrayList<>();
    for (Feed feed : feeds) {
      parts.add(
          new Position.Part(
              feed.name(),
              feed.identity(),
              shared != null ? shared : Progress.from(feed.earliest())));
    }
    return new Position(parts);
  }

  private static Hlc snapshotTime(List<Feed> feeds, Hlc upTo) throws SQLException {
    Hlc now = feeds.get(0).now();
    if (now.compareTo(upTo) <= 0) {
      return now;
    }
    for (Feed feed : feeds) {
      Hlc oldest = feed.isCommitOrdered() ? feed.earliest().timestamp() : now;
      if (upTo.compareTo(oldest) < 0) {
        throw new BraidException(
            "The rows of "
                + feed.name()
                + " cannot be given as of "
                + upTo.toInstant()
                + ": the oldest state that it can show is that of "
                + oldest.toInstant()
                + ". Choose a later until().");
      }
    }
    return upTo;
  }

  public static Position earliest(List<Feed> feeds) throws SQLException {
    return resolve(Start.earliest(), feeds, Hlc.MAX, () -> Duration.ZERO);
  }

  /** The position under the identities that restores have given its streams, if they kept it. */
  public static Position carry(Position position, List<Feed> feeds) {
    List<Position.Part> parts = new ArrayList<>(position.parts());
    for (int i = 0; i < Math.min(parts.size(), feeds.size()); i++) {
      Position.Part part = parts.get(i);
      Restore restore = Restore.between(part.identity(), feeds.get(i).identity());
      if (restore != null && restore.kept(part.progress())) {
        parts.set(i, new Position.Part(part.stream(), feeds.get(i).identity(), part.progress()));
      }
    }
    return new Position(parts);
  }

  /**
   * Checks that a position was taken from these very streams, and gives it {@link #carry carried}.
   */
  @CanIgnoreReturnValue
  public static Position requireMatch(Position given, List<Feed> feeds) {
    Position position = carry(given, feeds);
    List<TableName> taken = position.parts().stream().map(Position.Part::stream).toList();
    List<TableName> asked = feeds.stream().map(Feed::name).toList();
    if (!taken.equals(asked)) {
      throw new BraidException(
          "The position was taken from "
              + taken
              + " and cannot resume "
              + asked
              + ". Read the same streams, or choose another Start.");
    }
    for (int i = 0; i < feeds.size(); i++) {
      Position.Part part = position.parts().get(i);
      if (!part.identity().equals(feeds.get(i).identity())) {
        Restore restore = Restore.between(part.identity(), feeds.get(i).identity());
        throw restore == null
            ? new StreamReplacedException(part.stream(), part.identity())
            : new StreamReplacedException(part.stream(), restore.backup().toInstant());
      }
    }
    return position;
  }
}
