package dev.braid.reactor;

import static java.util.Objects.requireNonNullElse;

import dev.braid.core.BraidException;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.Scope;
import dev.braid.core.Start;
import dev.braid.core.lineage.Partition;
import dev.braid.core.reader.Positions;
import dev.braid.core.reader.SkippingFeed;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import dev.braid.core.transaction.WholeTransaction;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ChangeStream} reads.
 *
 * @param start null if none was chosen
 * @param until the last instant wanted; {@link #NOW} for the moment of opening, null for no end
 * @param onGap told of each gap that is skipped; null if a gap is an error
 */
record Selection(
    List<TableName> names,
    @Nullable Start start,
    Set<Scope> scopes,
    @Nullable Instant until,
    @Nullable Consumer<ChangesExpiredException> onGap) {
  static final Instant NOW = Instant.MIN;

  static Selection of(List<TableName> names) {
    return new Selection(names, null, EnumSet.allOf(Scope.class), null, null);
  }

  /** Whether what is read depends on when the streams are opened. */
  boolean dependsOnNow() {
    return start instanceof Start.Now || start instanceof Start.Snapshot || NOW.equals(until);
  }

  /** Opens the streams. It blocks, as do the methods below. */
  List<Feed> open(ChangeSource source) throws SQLException {
    List<Feed> feeds = new ArrayList<>();
    for (TableName name : names) {
      Feed feed = source.open(name, scopes);
      feeds.add(onGap == null ? feed : new SkippingFeed(feed, onGap));
    }
    return List.copyOf(feeds);
  }

  /** Opens the streams, and refuses to read them in a way that would break a promise. */
  List<Feed> openToRead(ChangeSource source, boolean wholeTransactions) throws SQLException {
    if (wholeTransactions && onGap != null) {
      throw new BraidException(
          "skipExpired() could leave part of a transaction out, so it cannot be used with transactions."
              + " After a gap, go on from Start.earliest() or Start.snapshot().");
    }
    List<Feed> feeds = open(source);
    if (wholeTransactions) {
      WholeTransaction.requireSupport(feeds);
    }
    if (feeds.size() > 1 && feeds.get(0).isCommitOrdered()) {
      requireDisjoint(feeds);
    }
    return feeds;
  }

  /** Streams of the engine that show the same table have partitions in common. */
  private static void requireDisjoint(List<Feed> feeds) throws SQLException {
    Map<String, TableName> owners = new HashMap<>();
    for (Feed feed : feeds) {
      for (Partition partition : feed.topology().open()) {
        TableName other = owners.put(partition.id(), feed.name());
        if (other != null) {
          throw new BraidException(
              "The streams "
                  + other
                  + " and "
                  + feed.name()
                  + " show the same table, whose changes would come twice and out of order. Read each by itself, or make one stream of all the tables.");
        }
      }
    }
  }

  Position resolveStart(List<Feed> feeds, boolean wholeTransactions, Supplier<Duration> delay)
      throws SQLException {
    Position position =
        Positions.resolve(
            requireNonNullElse(start, Start.earliest()),
            feeds,
            NOW.equals(until) ? Hlc.MAX : upTo(feeds),
            delay);
    return wholeTransactions ? WholeTransaction.align(position, feeds) : position;
  }

  Hlc upTo(List<Feed> feeds) throws SQLException {
    if (until == null) {
      return Hlc.MAX;
    }
    return NOW.equals(until) ? feeds.get(0).now() : Hlc.endOf(Hlc.millisOf(until));
  }

  String describe() {
    return names.stream().map(TableName::toString).collect(Collectors.joining(", "));
  }
}
