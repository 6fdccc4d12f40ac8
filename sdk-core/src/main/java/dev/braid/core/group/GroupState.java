package dev.braid.core.group;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.Token;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.reader.Positions;
import dev.braid.core.source.Feed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * All that a group stores. It is replaced whole, on condition that nobody else has replaced it.
 *
 * @param moveTo where the group goes once every lease is given up
 * @param epoch that of the newest lease; 0 only in a group that has had neither a lease nor a move
 * @param note what a turn stores beside the position
 */
@SuppressWarnings("ArrayRecordComponent") // A note is never changed, nor are states compared.
public record GroupState(
    Use use,
    Position position,
    @Nullable Position moveTo,
    Map<String, Pulse> members,
    Map<Unit, Lease> leases,
    long epoch,
    byte[] note) {
  public static final byte[] NO_NOTE = {};

  private static final Token TEXT = new Token("group", 1);

  /** A member's sign of life. Others time it on their own clocks, from when they see it change. */
  public record Pulse(long beat, long leaseNanos) {}

  public record Lease(String owner, long epoch) {}

  public GroupState(
      Use use,
      Position position,
      @Nullable Position moveTo,
      Map<String, Pulse> members,
      Map<Unit, Lease> leases,
      long epoch) {
    this(use, position, moveTo, members, leases, epoch, NO_NOTE);
  }

  static GroupState at(Position position) {
    return new GroupState(Use.UNSETTLED, position, null, Map.of(), Map.of(), 0);
  }

  /** Where reading goes on from. */
  public Position destination() {
    return moveTo == null ? position : moveTo;
  }

  /**
   * A move takes effect when no lease is held, so that the old and the new reading never overlap.
   */
  public GroupState movedTo(Position target) {
    return leases.isEmpty()
        ? new GroupState(Use.UNSETTLED, target, null, members, leases, Math.max(epoch, 1))
        : new GroupState(use, position, target, members, leases, epoch);
  }

  /** Checks that a worker reads these very streams, in the way that the group does. */
  public void requireFit(String group, List<Feed> feeds, Use wanted) {
    Positions.requireMatch(destination(), feeds);
    if (moveTo == null && use != Use.UNSETTLED && use != wanted) {
      throw new BraidException(
          "The group "
              + group
              + (use == Use.POLLS
                  ? " is polled through a server, and no worker can share it"
                  : " processes "
                      + use.name().toLowerCase(Locale.ROOT)
                      + ", and this worker does not")
              + ". Give it another name, or move the group with seek() first.");
    }
  }

  public CheckpointStore.Entry toEntry(RandomGenerator random) {
    return new CheckpointStore.Entry(
        new UUID(random.nextLong(), random.nextLong()).toString(), TEXT.write(this::write));
  }

  /** The state as it stands in some streams, whose database may have been restored since. */
  public static GroupState of(
      CheckpointStore.Key key, CheckpointStore.Entry entry, List<Feed> feeds) {
    GroupState stored = of(key, entry);
    return new GroupState(
        stored.use,
        Positions.carry(stored.position, feeds),
        stored.moveTo == null ? null : Positions.carry(stored.moveTo, feeds),
        stored.members,
        stored.leases,
        stored.epoch,
        stored.note);
  }

  static GroupState of(CheckpointStore.Key key, CheckpointStore.Entry entry) {
    try {
      return TEXT.read(entry.state(), GroupState::read);
    } catch (IllegalArgumentException e) {
      throw new BraidException(
          "The stored state of group " + key.group() + " cannot be read: " + e.getMessage() + ".",
          e);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The order of the uses is part of the format.
  private void write(ByteSink out) {
    out.put(use.ordinal());
    position.write(out);
    out.put(moveTo == null ? 0 : 1);
    if (moveTo != null) {
      moveTo.write(out);
    }
    out.putVarint(members.size());
    members.forEach(
        (id, pulse) -> {
          out.putText(id);
          out.putVarint(pulse.beat);
          out.putVarint(pulse.leaseNanos);
        });
    List<String> owners = List.copyOf(members.keySet());
    out.putVarint(leases.size());
    leases.forEach(
        (unit, lease) -> {
          out.putVarint(unit.stream());
          out.putText(unit.partition());
          out.putVarint(owners.indexOf(lease.owner));
          out.putVarint(lease.epoch);
        });
    out.putVarint(epoch);
    if (use == Use.TURNS) {
      out.putVarint(note.length);
      out.put(note);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  private static GroupState read(ByteCursor in) {
    Use use = Use.values()[in.unsignedByte()];
    Position position = Position.read(in);
    Position moveTo = in.unsignedByte() == 0 ? null : Position.read(in);
    Map<String, Pulse> members = new LinkedHashMap<>();
    for (int left = in.count(); left > 0; left--) {
      members.put(in.text(), new Pulse(in.varint(), in.varint()));
    }
    List<String> owners = List.copyOf(members.keySet());
    Map<Unit, Lease> leases = new LinkedHashMap<>();
    for (int left = in.count(); left > 0; left--) {
      leases.put(new Unit(in.count(), in.text()), new Lease(owners.get(in.count()), in.varint()));
    }
    return new GroupState(
        use,
        position,
        moveTo,
        members,
        leases,
        in.varint(),
        use == Use.TURNS ? in.bytes() : NO_NOTE);
  }
}
