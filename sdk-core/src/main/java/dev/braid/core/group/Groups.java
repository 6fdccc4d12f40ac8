package dev.braid.core.group;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.source.Feed;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Creates, lists, moves and drops the groups of some streams in one store. Calls block. */
public final class Groups {
  /** Where a group goes on from, and who reads for it. */
  public record Standing(Use use, Position position, int members) {}

  /** A client's clock may be this far ahead of the source's. */
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(1);

  private final CheckpointStore store;
  private final List<Feed> feeds;
  private final String streams;
  private final RandomGenerator random;

  /** Whether the groups outlive this process, and so need the source to keep their changes. */
  private final boolean lasting;

  public Groups(CheckpointStore store, List<Feed> feeds, RandomGenerator random) {
    this(store, feeds, random, true);
  }

  public Groups(CheckpointStore store, List<Feed> feeds, RandomGenerator random, boolean lasting) {
    this.lasting = lasting;
    this.store = store;
    this.feeds = feeds;
    this.streams = feeds.stream().map(feed -> feed.name().sql()).collect(Collectors.joining(","));
    this.random = random;
  }

  public CheckpointStore.Key key(String group) {
    return new CheckpointStore.Key(streams, group);
  }

  /** Stores a group at its start unless it exists, and has the source keep what it needs. */
  public void create(String group, Use use, Callable<Position> start) throws Exception {
    if (lasting) {
      feeds.forEach(Feed::requireResumable);
    }
    CheckpointStore.Entry entry = store.load(key(group));
    while (entry == null) {
      entry =
          store.swap(key(group), null, GroupState.at(requirePast(start.call())).toEntry(random));
    }
    GroupState state = GroupState.of(key(group), entry, feeds);
    state.requireFit(group, feeds, use);
    hold(group, state.destination());
  }

  /** Moves a group, or creates it. Workers that are running finish what they have started first. */
  public void seek(String group, Position target) throws SQLException {
    hold(group, requirePast(target));
    CheckpointStore.Entry stored = store.load(key(group));
    while (true) {
      GroupState moved =
          (stored == null ? GroupState.at(target) : GroupState.of(key(group), stored, feeds))
              .movedTo(target);
      CheckpointStore.Entry next = moved.toEntry(random);
      stored = store.swap(key(group), stored == null ? null : stored.version(), next);
      if (next.equals(stored)
          || (stored != null
              && GroupState.of(key(group), stored, feeds).destination().equals(target))) {
        return;
      }
    }
  }

  private Position requirePast(Position start) throws SQLException {
    Instant now = feeds.get(0).now().toInstant();
    for (Position.Part part : start.parts()) {
      if (part.progress().start().timestamp().toInstant().isAfter(now.plus(CLOCK_SLACK))) {
        throw new BraidException(
            "That instant is still to come, as the source's time is "
                + now
                + ", so the group would skip every change until then. Check it and its offset.");
      }
    }
    return start;
  }

  /**
   * Moves a group for a client that polls it, unless workers share it.
   *
   * @param move is given where the group is, or nothing if it is new
   */
  public Standing poll(String group, Function<Optional<Position>, Position> move)
      throws SQLException {
    CheckpointStore.Entry stored = store.load(key(group));
    while (true) {
      Optional<Standing> known = Optional.ofNullable(standing(group, stored));
      if (known.isPresent()
          && known.get().use() != Use.UNSETTLED
          && known.get().use() != Use.POLLS) {
        return known.get();
      }
      Standing moved = new Standing(Use.POLLS, move.apply(known.map(Standing::position)), 0);
      if (known.equals(Optional.of(moved))) {
        return moved;
      }
      CheckpointStore.Entry next =
          new GroupState(Use.POLLS, moved.position(), null, Map.of(), Map.of(), 0).toEntry(random);
      stored = store.swap(key(group), stored == null ? null : stored.version(), next);
      if (next.equals(stored)) {
        return moved;
      }
    }
  }

  /**
   * Ends the leases of a group whose workers are known to be gone, so that the next need not wait.
   */
  public void vacate(String group) throws SQLException {
    CheckpointStore.Entry stored = store.load(key(group));
    GroupState state = stored == null ? null : GroupState.of(key(group), stored, feeds);
    if (stored != null && state != null && !state.members().isEmpty()) {
      GroupState vacant =
          new GroupState(
              state.use(),
              state.position(),
              state.moveTo(),
              Map.of(),
              Map.of(),
              state.epoch(),
              state.note());
      store.swap(key(group), stored.version(), vacant.toEntry(random));
    }
  }

  public @Nullable Standing standing(String group) throws SQLException {
    return standing(group, store.load(key(group)));
  }

  private @Nullable Standing standing(String group, CheckpointStore.@Nullable Entry entry) {
    GroupState state = entry == null ? null : GroupState.of(key(group), entry, feeds);
    return state == null
        ? null
        : new Standing(state.use(), state.destination(), state.members().size());
  }

  /** Sorted. */
  public List<String> names() throws SQLException {
    return store.groups(streams);
  }

  /** Forgets a group, and says whether there was one. Workers that are running fail. */
  public boolean drop(String group) throws SQLException {
    boolean existed = store.load(key(group)) != null;
    store.delete(key(group));
    hold(group, null);
    return existed;
  }

  /** Has the source keep the changes after a position, or with null let go of them. */
  public void hold(String group, @Nullable Position position) throws SQLException {
    if (!lasting) {
      return;
    }
    String holder = feeds.size() == 1 ? group : group + " on " + streams;
    for (int i = 0; i < feeds.size(); i++) {
      feeds
          .get(i)
          .hold(
              holder,
              position == null ? null : position.parts().get(i).progress().low().resolved());
    }
  }

  public List<GroupInfo> list() throws SQLException {
    List<GroupInfo> groups = new ArrayList<>();
    for (String group : names()) {
      Optional.ofNullable(describe(group)).ifPresent(groups::add);
    }
    return groups;
  }

  public @Nullable GroupInfo describe(String group) throws SQLException {
    CheckpointStore.Entry entry = store.load(key(group));
    if (entry == null) {
      return null;
    }
    GroupState state = GroupState.of(key(group), entry, feeds);
    List<GroupInfo.Checkpoint> checkpoints = new ArrayList<>();
    for (int i = 0; i < feeds.size(); i++) {
      checkpoints.addAll(new LagProbe(feeds.get(i), i, state).checkpoints());
    }
    return new GroupInfo(group, List.copyOf(state.members().keySet()), checkpoints);
  }
}
