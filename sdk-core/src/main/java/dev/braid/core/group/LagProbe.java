package dev.braid.core.group;

import com.google.common.collect.Comparators;
import dev.braid.core.BraidException;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Progress;
import dev.braid.core.lineage.Topology;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds how far behind a group is in one stream, by looking for the change after each checkpoint.
 */
final class LagProbe {
  /** Each costs a walk of the lineage. Past these, the lag is an upper bound. */
  private static final int MOST_GENERATIONS = 16;

  private final Feed feed;
  private final int stream;
  private final GroupState state;

  /** The oldest unread change of each closed partition that {@link #front} has stopped at. */
  private final Map<String, Hlc> unread = new HashMap<>();

  LagProbe(Feed feed, int stream, GroupState state) {
    this.feed = feed;
    this.stream = stream;
    this.state = state;
  }

  List<GroupInfo.Checkpoint> checkpoints() throws SQLException {
    Position.Part part = state.destination().parts().get(stream);
    Hlc now = feed.now();
    if (!part.identity().equals(feed.identity())) {
      Cursor at = part.progress().low();
      return List.of(
          checkpoint(
              Partition.ALL,
              at,
              at.timestamp(),
              now,
              new StreamReplacedException(part.stream(), part.identity())));
    }
    Topology topology = isWhole() ? Topology.WHOLE : feed.topology();
    List<GroupInfo.Checkpoint> checkpoints = new ArrayList<>();
    for (Map.Entry<String, Cursor> entry :
        front(part.progress(), topology, now).cursors().entrySet()) {
      Cursor cursor = entry.getValue();
      if (!cursor.isDrained()) {
        try {
          checkpoints.add(
              checkpoint(
                  entry.getKey(),
                  cursor,
                  oldestUnread(topology, entry.getKey(), cursor, now),
                  now,
                  null));
        } catch (ChangesExpiredException gap) {
          checkpoints.add(checkpoint(entry.getKey(), cursor, cursor.timestamp(), now, gap));
        }
      }
    }
    return checkpoints;
  }

  /** Passes the engine's closed partitions that have nothing unread, as a worker would at once. */
  private Progress front(Progress stored, Topology topology, Hlc now) throws SQLException {
    Progress progress = stored.advance(topology, feed.isCommitOrdered());
    Set<String> probed = new HashSet<>();
    for (int step = 0; feed.isCommitOrdered() && step < MOST_GENERATIONS; step++) {
      Map<String, Cursor> ended = new HashMap<>();
      for (Map.Entry<String, Cursor> entry : progress.cursors().entrySet()) {
        Partition partition = topology.find(entry.getKey());
        if (partition != null
            && partition.isClosed()
            && !entry.getValue().isDrained()
            && probed.add(partition.id())) {
          try {
            Page page = next(partition, entry.getValue(), now);
            if (!page.events().isEmpty()) {
              unread.put(partition.id(), page.events().get(0).timestamp());
            } else if (partition.isOverBy(page.next())) {
              ended.put(partition.id(), page.next().ended());
            }
          } catch (ChangesExpiredException gap) {
            // It stays at the front, where the gap is reported.
          }
        }
      }
      if (ended.isEmpty()) {
        break;
      }
      progress = progress.with(ended).advance(topology, true);
    }
    return progress;
  }

  /** The page with a partition's next change, or else the one that shows that it has none. */
  private Page next(Partition partition, Cursor cursor, Hlc now) throws SQLException {
    Page page;
    Cursor after = cursor;
    do {
      page = feed.read(new Read(Map.of(partition.id(), partition), after, now, 1));
      after = page.next();
    } while (page.events().isEmpty() && !page.caughtUp() && !after.isDrained());
    return page;
  }

  private boolean isWhole() {
    return hasOneLease() && feed.isCommitOrdered();
  }

  private boolean hasOneLease() {
    return state.use() == Use.TRANSACTIONS || state.use() == Use.TURNS;
  }

  /**
   * With nothing left in a closed partition, its children's changes are at most as old as its end.
   */
  private Hlc oldestUnread(Topology topology, String id, Cursor cursor, Hlc now)
      throws SQLException {
    Partition partition = topology.find(id);
    if (partition == null || unread.containsKey(id)) {
      return unread.getOrDefault(id, cursor.timestamp());
    }
    Page page = next(partition, cursor, now);
    Instant end = partition.end();
    if (!page.events().isEmpty()) {
      return page.events().get(0).timestamp();
    }
    return end == null ? now : Comparators.max(cursor.timestamp(), Hlc.startOf(end.toEpochMilli()));
  }

  private GroupInfo.Checkpoint checkpoint(
      String partition, Cursor at, Hlc oldest, Hlc now, @Nullable BraidException problem) {
    GroupState.Lease lease =
        state.leases().get(hasOneLease() ? Unit.EVERYTHING : new Unit(stream, partition));
    return new GroupInfo.Checkpoint(
        feed.name().toString(),
        partition,
        lease == null ? null : lease.owner(),
        at.timestamp().toInstant(),
        at.sequence(),
        Duration.ofMillis(Math.max(0, now.epochMilli() - oldest.epochMilli())),
        problem == null ? null : problem.getMessage());
  }
}
