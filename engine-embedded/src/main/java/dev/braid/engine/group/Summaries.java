package dev.braid.engine.group;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.Groups;
import dev.braid.core.group.Use;
import dev.braid.core.lineage.Cursor;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.capture.Eviction;
import dev.braid.engine.capture.Hold;
import dev.braid.engine.capture.Lsns;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.catalog.StreamDelivery;
import dev.braid.engine.database.Database;
import dev.braid.engine.table.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Says how a stream, its delivery and its groups stand. */
final class Summaries {
  private final Database database;
  private final Capture capture;
  private final CaptureReader reader;
  private final Lsns lsns;
  private final StoredGroups groups;

  Summaries(Database database, Capture capture, StoredGroups groups) {
    this.database = database;
    this.capture = capture;
    this.groups = groups;
    reader = database.changes(capture);
    lsns = reader.lsns();
  }

  StreamSummary stream() {
    Coverage coverage = reader.coverage();
    Eviction evicted = reader.evicted();
    return new StreamSummary(
        capture.name(),
        capture.isCdcObject(),
        capture.tables() == null ? List.of() : coverage.tables().stream().map(Table::name).toList(),
        capture.options().given(),
        coverage.capture().paused(),
        capture.created().toInstant(),
        lsns.oldest(),
        evicted == null ? 0 : evicted.count(),
        Lists.transform(reader.holdsOnOldChanges(), Hold::holder),
        delivery(coverage.capture().delivery()));
  }

  private @Nullable DeliverySummary delivery(@Nullable StreamDelivery delivery) {
    if (delivery == null) {
      return null;
    }
    String group = DeliveryProvider.GROUP;
    Groups.Standing standing = groups.names().contains(group) ? groups.standing(group) : null;
    return new DeliverySummary(
        delivery.kind(),
        delivery.target(),
        database.streams().deliveryStatus(capture.name()),
        delivery.isFinished()
            ? Duration.ZERO
            : lag(standing == null ? reader.earliest() : StoredGroups.cursor(standing.position())));
  }

  /** The age of the oldest event after a cursor. */
  private Duration lag(Cursor reached) {
    PackedEvent next = lsns.firstAfter(reached);
    return Duration.ofMillis(
        next == null ? 0 : Math.max(0, database.clock().millis() - next.timestamp().epochMilli()));
  }

  List<GroupSummary> groups() {
    Map<String, Hold> holds = Maps.uniqueIndex(reader.holds(), Hold::holder);
    Map<String, GroupSummary> summaries = new TreeMap<>();
    for (String name : groups.names()) {
      Groups.Standing standing = groups.standing(name);
      if (standing != null) {
        summaries.put(
            name,
            summary(
                name,
                kind(standing.use()),
                StoredGroups.cursor(standing.position()),
                standing.members(),
                holds.get(name)));
      }
    }
    holds.forEach(
        (holder, hold) ->
            summaries.computeIfAbsent(
                holder,
                name ->
                    summary(
                        name, GroupSummary.Kind.EXTERNAL, Cursor.after(hold.after()), 0, hold)));
    return List.copyOf(summaries.values());
  }

  private static GroupSummary.Kind kind(Use use) {
    return switch (use) {
      case UNSETTLED -> GroupSummary.Kind.UNUSED;
      case POLLS -> GroupSummary.Kind.POLLED;
      case EVENTS, TRANSACTIONS, TURNS -> GroupSummary.Kind.WORKERS;
    };
  }

  private GroupSummary summary(
      String name, GroupSummary.Kind kind, Cursor reached, int members, @Nullable Hold hold) {
    long lsn = lsns.lsnAt(reached);
    long lost = lsns.lostAfter(lsn);

    return new GroupSummary(
        name,
        kind,
        lsn,
        lag(reached),
        lost,
        members,
        hold == null ? null : hold.after().toInstant());
  }
}
