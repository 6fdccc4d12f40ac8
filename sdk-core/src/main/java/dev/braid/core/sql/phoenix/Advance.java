package dev.braid.core.sql.phoenix;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.source.Page;
import dev.braid.core.sql.phoenix.bookmark.Bookmark;
import dev.braid.core.sql.phoenix.bookmark.Ledger;
import dev.braid.core.sql.phoenix.bookmark.Mark;
import dev.braid.core.sql.phoenix.survey.ChangeIndex;
import dev.braid.core.sql.phoenix.survey.Survey;
import dev.braid.core.sql.phoenix.survey.Timing;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/**
 * Moves a partition's head over its next events, and drains it once it takes no more writes.
 *
 * <p>PARTITION_END_TIME is chosen before a region closes, so it is never used as a bound. A closing
 * partition is read like an open one until a descendant has a settled event, or it has been closing
 * for the settle time. Then it is read to its end, wherever that is.
 */
final class Advance {
  private final Visit visit;
  private final Survey survey;
  private final Bookmark at;
  private final Timing timing;

  /** The time of the descendants' first index row. */
  private long firstBelow = ChangeIndex.FOREVER;

  Advance(Visit visit, Survey survey, Bookmark at) {
    this.visit = visit;
    this.survey = survey;
    this.at = at;
    this.timing = visit.timing();
  }

  Page next() throws SQLException {
    Mark head = at.head();
    boolean over = takesNoWrites();
    long to = Math.min(over ? ChangeIndex.FOREVER : survey.frontier(), visit.upTo());
    if (!over && to <= head.done()) {
      return new Page(List.of(), null, at.in(visit.read().after()), true, List.of(), 0);
    }
    EventScanner.Batch batch =
        !over && visit.surveyor().isIdle(visit.sql(), survey, visit.partition(), head.done())
            ? new EventScanner.Batch(head, List.of(), true)
            : visit.batch(head, to, visit.read().maxBytes());
    List<PackedEvent> events = batch.events();
    Cursor next;
    if (!batch.exhausted()) {
      next = reading(events, batch.end());
    } else {
      next = over ? drain(events, batch.end()) : reading(events, Mark.after(to));
    }
    return new Page(
        events,
        index ->
            reading(events.subList(0, index + 1), batch.start().past(events.subList(0, index + 1))),
        next,
        batch.exhausted(),
        List.of(),
        0);
  }

  private boolean takesNoWrites() throws SQLException {
    if (survey.topology().find(visit.partition()) == null) {
      return !survey.stored().contains(visit.partition());
    }
    Long closedSince = survey.closedSince().get(visit.partition());
    if (closedSince == null) {
      return false;
    }
    firstBelow = visit.surveyor().firstBelow(visit.sql(), survey, visit.partition());
    return Math.min(firstBelow, closedSince) <= survey.frontier();
  }

  private Cursor reading(List<PackedEvent> events, Mark head) {
    Cursor point =
        head.count() == 0
            ? Cursor.after(Hlc.endOf(head.done()))
            : Cursor.at(Hlc.startOf(head.reach()), head.count());
    // Nothing is resolved past an event of a descendant, which has yet to be read.
    Cursor most =
        Cursor.after(Collections.min(List.of(visit.read().upTo(), Hlc.endOf(firstBelow - 1))));
    Cursor bounded =
        Collections.max(List.of(visit.read().after(), Collections.min(List.of(point, most))));
    Partition listed = survey.topology().find(visit.partition());
    long lastOpen = listed == null || listed.isClosed() ? at.lastOpen() : head.done();
    return new Bookmark(head, lastOpen, ledger(events, head.reach()), null).in(bounded);
  }

  private Ledger ledger(List<PackedEvent> events, long to) {
    long from = Math.max(at.head().done(), timing.sealed(survey.now()));
    return at.ledger().extend(from, to).count(events).compact(timing.horizon());
  }

  private Cursor drain(List<PackedEvent> events, Mark end) throws SQLException {
    long upTo = visit.upTo();
    long last =
        upTo == ChangeIndex.FOREVER
            ? end.reach()
            : visit.index().last(visit.sql(), visit.partition());
    if (last > upTo && firstBelow > upTo) {
      return reading(events, Mark.after(Math.max(upTo, end.reach())));
    }
    // A straggler can be newer than the last event that was seen, but not newer than the close.
    long closed =
        Math.max(Math.max(last, end.reach()), Math.min(firstBelow, survey.now()) + timing.settle());
    // The children must start for a bounded reader, so what it leaves unread is left to a later
    // audit.
    Ledger ledger = ledger(events, last > upTo ? upTo : closed).extend(upTo, closed);
    // The children's own stragglers can be older than their first event, back to the horizon.
    long handover =
        Math.min(
            Math.max(at.lastOpen(), Math.min(end.done(), firstBelow - 1)),
            timing.sealed(survey.now()));
    Cursor drained = new Cursor(Hlc.endOf(handover), Cursor.COMPLETE, Cursor.Phase.LINGERING, "");
    return ledger.isEmpty()
        ? drained.ended()
        : new Bookmark(Mark.after(closed), at.lastOpen(), ledger, null).in(drained);
  }
}
