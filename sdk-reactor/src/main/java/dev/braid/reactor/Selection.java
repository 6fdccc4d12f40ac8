package dev.braid.reactor;

import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.Scope;
import dev.braid.core.Start;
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
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ChangeStream} reads.
 *
 * @param until the last instant wanted; {@link #NOW} for the moment of opening, null for no end
 * @param onGap told of each gap that is skipped; null if a gap is an error
 */
record Selection(
    List<TableName> names,
    Start start,
    Set<Scope> scopes,
    @Nullable Instant until,
    @Nullable Consumer<ChangesExpiredException> onGap) {
  static final Instant NOW = Instant.MIN;

  static Selection of(List<TableName> names) {
    return new Selection(names, Start.earliest(), EnumSet.allOf(Scope.class), null, null);
  }

  /** Whether what is read depends on when the streams are opened. */
  boolean dependsOnNow() {
    return start instanceof Start.Now || start instanceof Start.Snapshot || NOW.equals(until);
  }

  /** Opens the streams. It blocks, as do the next two. */
  List<Feed> open(ChangeSource source) throws SQLException {
    List<Feed> feeds = new ArrayList<>();
    for (TableName name : names) {
      Feed feed = source.open(name, scopes);
      feeds.add(onGap == null ? feed : new SkippingFeed(feed, onGap));
    }
    return List.copyOf(feeds);
  }

  Position resolveStart(List<Feed> feeds, boolean wholeTransactions, Supplier<Duration> delay)
      throws SQLException {
    Position position =
        Positions.resolve(start, feeds, NOW.equals(until) ? Hlc.MAX : upTo(feeds), delay);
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
