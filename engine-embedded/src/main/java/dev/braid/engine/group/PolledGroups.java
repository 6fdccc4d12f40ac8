package dev.braid.engine.group;

import dev.braid.core.Position;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.Groups;
import dev.braid.core.group.Use;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.capture.Lsns;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The groups of a stream whose clients commit lsns. {@link Consumption} describes the calls. */
final class PolledGroups {
  /** A polled group's hold is written again when it is this old, and not with every commit. */
  private static final Duration RENEWAL = Duration.ofSeconds(10);

  private final Database database;
  private final Capture capture;
  private final CaptureReader reader;
  private final Lsns lsns;
  private final StoredGroups groups;

  PolledGroups(Database database, Capture capture, StoredGroups groups) {
    this.database = database;
    this.capture = capture;
    this.groups = groups;
    reader = database.changes(capture);
    lsns = reader.lsns();
  }

  long committed(String group) {
    return poll(group, () -> groups.position(reader.earliest()), known -> known);
  }

  long commit(String group, long lsn) {
    return advance(group, 0, lsn, () -> groups.position(reader.earliest()));
  }

  long commitFrom(String group, long from, long lsn) {
    return advance(
        group,
        from,
        lsn,
        () -> {
          throw ErrorCode.GROUP_UNDEFINED.exception(
              "The stream "
                  + capture.name()
                  + " has no group "
                  + group
                  + ", so nothing was committed. It may have been dropped. A poll with no ack creates it.");
        });
  }

  private long advance(String group, long from, long lsn, Supplier<Position> ifNew) {
    Position target = groups.position(lsns.cursorAfter(lsn));
    return poll(
        group,
        ifNew,
        known -> {
          long reached = lsns.lsnAt(StoredGroups.cursor(known));
          return from <= reached && reached < lsn ? target : known;
        });
  }

  private long poll(String group, Supplier<Position> ifNew, UnaryOperator<Position> move) {
    String name = groups.resolve(group);
    if (capture.delivery() != null && name.equals(DeliveryProvider.GROUP)) {
      throw ErrorCode.IN_USE.exception(
          "The group "
              + name
              + " is the stream's delivery, so it cannot be polled. Use another name.");
    }
    Groups.Standing standing =
        groups.poll(
            name, stored -> move.apply(stored.filter(this::isOfThisStream).orElseGet(ifNew)));
    if (standing.use() != Use.POLLS) {
      throw ErrorCode.IN_USE.exception(
          "The group "
              + name
              + " is shared by SDK workers, so it cannot be polled. Use another name, or move the group with SEEK first.");
    }
    Cursor reached = StoredGroups.cursor(standing.position());
    Instant stale = database.clock().instant().minus(RENEWAL);
    if (reader.holds().stream()
        .noneMatch(hold -> hold.holder().equals(name) && hold.seenAt().isAfter(stale))) {
      reader.hold(name, neededAfter(reached));
    }
    return lsns.lsnAt(reached);
  }

  /**
   * A group does not hold the events that its stream hides, but it does hold the count of its loss.
   */
  private Hlc neededAfter(Cursor reached) {
    Hlc now = reader.state().resolved();
    PackedEvent next = lsns.firstAfter(reached);
    if (lsns.lostAfter(lsns.lsnAt(reached)) > 0) {
      return reached.resolved();
    }
    return next == null ? now : new Hlc(next.version() - 1);
  }

  /** A group that a dropped change stream has left, by racing the DROP, counts as dropped too. */
  private boolean isOfThisStream(Position position) {
    String identity = position.parts().get(0).identity();
    if (!identity.equals(capture.identity()) && !capture.isChangeStream()) {
      throw new StreamReplacedException(capture.name(), identity);
    }
    return identity.equals(capture.identity());
  }
}
