package dev.braid.core.group.member;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.group.GroupState;
import dev.braid.core.group.Unit;
import dev.braid.core.group.intake.Intake;
import dev.braid.core.group.intake.Policy;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.machine.Command;
import dev.braid.core.machine.Outbox;
import dev.braid.core.reader.Reading;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One member's dealings with the stored state: its beat, its leases and its checkpoints.
 *
 * <p>Each write is worked out afresh from the newest state seen and from the local work, and what a
 * member holds is only ever learnt from a state that the store gave back. So a write may be lost,
 * repeated, or applied with its reply lost, and no case needs handling of its own.
 */
final class Membership<T> {
  private final String id;
  private final CheckpointStore store;
  private final CheckpointStore.Key key;
  private final LeaseTimes times;
  private final Reading reading;
  private final Intake<T> intake;
  private final Holdings<T> holdings;
  private final LongSupplier clock;
  private final RandomGenerator random;
  private final Roster roster = new Roster();

  private @Nullable GroupState state;
  private String version = "";
  private boolean inFlight;
  private boolean changed;
  private boolean polling = true;

  /** The store may have changed since the last call to it was sent. */
  private boolean stale = true;

  /**
   * The state's members and leases are as they should be, and the holdings match them. While that
   * lasts, a write only moves the beat and the checkpoints, which is cheap for many partitions.
   */
  private boolean settled;

  private boolean leaving;
  private boolean finished;
  private long beat;
  private long validUntil = Long.MIN_VALUE;
  private long beatAt;
  private long restingBeatAt;
  private long loadAt;
  private long storedAt;
  private long storedWork;
  private Hlc awaited = Hlc.MIN;
  private Hlc storedFor = Hlc.MIN;

  Membership(
      Member.Identity identity,
      Policy policy,
      Reading reading,
      Intake<T> intake,
      Holdings<T> holdings,
      LongSupplier clock,
      RandomGenerator random) {
    this.id = identity.id();
    this.store = identity.store();
    this.key = identity.key();
    this.times = new LeaseTimes(policy.lease().toNanos());
    this.reading = reading;
    this.intake = intake;
    this.holdings = holdings;
    this.clock = clock;
    this.random = random;
    this.storedAt = clock.getAsLong();
  }

  /** Whether nobody else can have taken this member's leases. */
  boolean isValid(long now) {
    return now < validUntil;
  }

  /** Something has happened that the group may have to know at once. */
  void touch() {
    changed = true;
  }

  void stopPolling() {
    polling = false;
    stale = true;
  }

  void markStale() {
    stale = true;
  }

  /** Stores the checkpoints at once, unless that has been done for this timestamp. */
  void storeFor(Hlc timestamp) {
    awaited = Comparators.max(awaited, timestamp);
  }

  /** Takes no more leases, and leaves the group when all are given up. */
  void leave() {
    leaving = true;
    changed = true;
  }

  boolean hasLeft() {
    return leaving && !inFlight && (state == null || !state.members().containsKey(id));
  }

  /** Whether the group has done all of a bounded reading. */
  boolean isFinished() {
    return finished;
  }

  /** How often it needs the checkpoints of idle partitions. Others may be waiting for them. */
  long idleInterval() {
    return isAlone() ? times.restingBeat() : 0;
  }

  private boolean isAlone() {
    return state != null && state.members().size() == 1;
  }

  long storedAt() {
    return storedAt;
  }

  @Nullable Position storedPosition() {
    return state == null ? null : state.destination();
  }

  /**
   * Reads or writes the state if that is due.
   *
   * @param work rises whenever work is finished
   * @param idle whether no work can start or finish before the next poll
   */
  void poll(Outbox outbox, long work, boolean idle) {
    long now = clock.getAsLong();
    if (!idle) {
      outbox.pollBy(now + times.poll());
    }
    if (inFlight || hasLeft()) {
      return;
    }
    GroupState known = state;
    if (known != null) {
      boolean due =
          outbox.isDue(idle && isAlone() ? restingBeatAt : beatAt, now)
              || !awaited.equals(storedFor)
              || intake.awaitedWrite() != null
              || (work != storedWork && outbox.isDue(storedAt + times.checkpoint(), now));
      if (due || changed || outbox.isDue(roster.nextExpiry(), now)) {
        changed = false;
        GroupState next = advance(known);
        boolean sameFront =
            known.moveTo() == null && haveOneFront(known.position(), next.position());
        settled &=
            sameFront && !leaving && now < roster.nextExpiry() && holdings.released().isEmpty();
        boolean reshaped = false;
        if (!settled) {
          next = plan(known, next, now);
          reshaped = differsInShape(known, next);
          settled = sameFront && !reshaped;
        }
        if (due || reshaped) {
          write(next, work, now, outbox);
          return;
        }
      }
    }
    if ((polling || stale) && outbox.isDue(loadAt, now)) {
      send(() -> store.load(key), this::accept, outbox);
    }
  }

  /** The state with this member's next beat and its checkpoints. */
  private GroupState advance(GroupState known) {
    Map<String, GroupState.Pulse> members = new LinkedHashMap<>(known.members());
    members.put(id, new GroupState.Pulse(beat + 1, times.lease()));
    Map<Unit, Cursor> checkpoints = holdings.checkpoints();
    Position position = known.position();
    if (known.moveTo() == null) {
      position = intake.advance(position, checkpoints);
      finished = reading.isBounded() && intake.hasReached(position, reading.upTo());
    }
    return new GroupState(
        intake.use(),
        position,
        null,
        members,
        known.leases(),
        known.epoch(),
        intake.note(checkpoints));
  }

  /** An advanced state with the members and leases that it should have. */
  private GroupState plan(GroupState known, GroupState advanced, long now) {
    Map<String, GroupState.Pulse> members = new LinkedHashMap<>(advanced.members());
    members.keySet().removeIf(member -> !member.equals(id) && roster.isExpired(member, now));
    Map<Unit, GroupState.Lease> leases = new LinkedHashMap<>(known.leases());
    leases.values().removeIf(lease -> !members.containsKey(lease.owner()));

    Position position = advanced.position();
    holdings.released().forEach(leases::remove);
    List<Unit> units = intake.units(position);
    if (known.moveTo() == null) {
      leases.keySet().retainAll(new HashSet<>(units));
    }

    long epoch = known.epoch();
    if (leaving && leases.values().stream().noneMatch(lease -> lease.owner().equals(id))) {
      members.remove(id);
    } else if (!leaving && !finished && known.moveTo() == null) {
      // Children go to whoever ends their parents, so that they start at once. It sheds them later.
      Set<Unit> before = new HashSet<>(intake.units(known.position()));
      Set<Unit> working = working(position);
      long room =
          share(members.keySet(), leases, working)
              - working.stream()
                  .map(leases::get)
                  .filter(lease -> lease != null && lease.owner().equals(id))
                  .count();
      for (Unit unit : units) {
        boolean counts = working.contains(unit);
        if (!leases.containsKey(unit)
            && (!counts
                || room > 0
                || (!before.contains(unit) && !holdings.backlogs().isEmpty()))) {
          leases.put(unit, new GroupState.Lease(id, ++epoch));
          room -= counts ? 1 : 0;
        }
      }
    }
    if (known.moveTo() != null) {
      return new GroupState(known.use(), position, null, members, leases, epoch)
          .movedTo(known.moveTo());
    }
    return new GroupState(intake.use(), position, null, members, leases, epoch, advanced.note());
  }

  private Set<Unit> working(Position position) {
    return intake.units(position).stream()
        .filter(unit -> !intake.isLingering(unit, position))
        .collect(Collectors.toSet());
  }

  private int share(Set<String> members, Map<Unit, GroupState.Lease> leases, Set<Unit> working) {
    return Roster.share(
        id, members, Maps.filterKeys(leases, working::contains).values(), working.size());
  }

  private static boolean haveOneFront(Position one, Position other) {
    return IntStream.range(0, one.parts().size())
        .allMatch(i -> one.parts().get(i).progress().hasFrontOf(other.parts().get(i).progress()));
  }

  /** Whether a write would change more than beats and checkpoints, and so should not wait. */
  private boolean differsInShape(GroupState known, GroupState next) {
    return !known.leases().equals(next.leases())
        || !known.members().keySet().equals(next.members().keySet())
        || (known.moveTo() != null && next.moveTo() == null)
        || !intake.units(known.position()).equals(intake.units(next.position()));
  }

  private void write(GroupState next, long work, long now, Outbox outbox) {
    long sentBeat = ++beat;
    Hlc sentFor = awaited;
    CompletableFuture<Boolean> waiter = intake.awaitedWrite();
    String expected = version;
    CheckpointStore.Entry entry = next.toEntry(random);
    send(
        () -> store.swap(key, expected, entry),
        stored -> {
          if (settled && stored != null && stored.version().equals(entry.version())) {
            adopt(next, stored);
          }
          accept(stored);
          GroupState.Pulse pulse = requireNonNull(state).members().get(id);
          if (pulse != null && pulse.beat() == sentBeat) {
            validUntil = now + times.valid();
            beatAt = now + times.beat();
            restingBeatAt = now + times.restingBeat();
            storedAt = now;
            storedWork = work;
            storedFor = sentFor;
            if (waiter != null) {
              waiter.complete(true);
            }
          }
        },
        outbox);
  }

  private void send(
      Callable<CheckpointStore.@Nullable Entry> call,
      Consumer<CheckpointStore.@Nullable Entry> then,
      Outbox outbox) {
    inFlight = true;
    stale = false;
    outbox.send(
        new Command<>(
            Command.Target.STORE,
            () -> {
              CheckpointStore.Entry entry = call.call();
              if (entry == null) {
                // A stream takes its groups with it, and then that is the failure to report.
                for (Feed feed : reading.feeds()) {
                  feed.earliest();
                }
              }
              return Optional.ofNullable(entry);
            },
            entry -> {
              inFlight = false;
              then.accept(entry.orElse(null));
            },
            failure -> {
              inFlight = false;
              forget();
              return false;
            }));
  }

  private void accept(CheckpointStore.@Nullable Entry entry) {
    long now = clock.getAsLong();
    loadAt = now + times.poll();
    if (entry != null && entry.version().equals(version)) {
      return;
    }
    GroupState stored;
    try {
      stored = check(entry);
    } catch (BraidException e) {
      forget();
      throw e;
    }
    adopt(stored, requireNonNull(entry));
    settled = false;
    changed = true;
    roster.observe(Maps.filterKeys(stored.members(), member -> !member.equals(id)), now);
    holdings.match(
        Maps.filterValues(stored.leases(), lease -> lease.owner().equals(id)), stored.position());
    if (leaving || stored.moveTo() != null) {
      holdings.releaseAll();
    } else if (stored.members().containsKey(id)) {
      Set<Unit> working = working(stored.position());
      holdings.keep(share(stored.members().keySet(), stored.leases(), working), working::contains);
    }
  }

  private void adopt(GroupState stored, CheckpointStore.Entry entry) {
    state = stored;
    version = entry.version();
    intake.onLoaded(stored);
  }

  private GroupState check(CheckpointStore.@Nullable Entry entry) {
    if (entry == null) {
      throw new BraidException(
          "The group "
              + key.group()
              + " was dropped while this worker ran. Start a new worker to create it again.");
    }
    GroupState stored = GroupState.of(key, entry, reading.feeds());
    stored.requireFit(key.group(), reading.feeds(), intake.use());
    return stored;
  }

  /** The state is no longer this member's to write. */
  private void forget() {
    state = null;
    leaving = true;
    holdings.match(Map.of(), null);
  }
}
