package dev.braid.engine.capture;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.changelog.ChangeQuery;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.timeline.Timeline;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates between a capture's cursors and lsns, for readers that keep only an lsn. */
public final class Lsns {
  private final CaptureReader reader;
  private final Timeline timeline;

  Lsns(CaptureReader reader, Timeline timeline) {
    this.reader = reader;
    this.timeline = timeline;
  }

  /** The point behind which lie just the events up to an lsn, lost or not. */
  public Cursor cursorAfter(long lsn) {
    long last = timeline.lsn();
    if (lsn < 0 || lsn > last) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "There is no lsn "
              + lsn
              + ": this database has counted to "
              + last
              + ". Give one that an event of this database had.");
    }
    timeline.restores().requireKept(lsn);
    StreamState state = reader.state();
    Hlc resolved = state.resolved();
    PackedEvent next;
    try (ChangeScan scan =
        reader.unfiltered(
            state.coverage(),
            new ChangeQuery(
                null, ChangeQuery.ALL.after(), resolved, lsn + 1, Long.MAX_VALUE, false))) {
      next = scan.next();
    }
    // Asked second, so an event that leaves meanwhile is found here.
    Losses.Gap gap = reader.window.losses.after((timestamp, lost) -> lost <= lsn);
    return Cursor.at(
        gap != null
            ? gap.timestamp()
            : next != null ? next.timestamp() : new Hlc(resolved.value() + 1),
        lsn);
  }

  /** An lsn that divides the events as a cursor does. */
  public long lsnAt(Cursor cursor) {
    if (cursor.sequence() != Cursor.COMPLETE) {
      return cursor.sequence();
    }
    long last = timeline.lsn();
    PackedEvent next = firstAfter(cursor);
    Losses.Gap gap = reader.window.losses.after(cursor::covers);
    return gap != null ? gap.lsn() - 1 : next != null ? next.lsn() - 1 : last;
  }

  /** The lsn of the oldest event, or with none the least that the next can have. */
  public long oldest() {
    long last = timeline.lsn();
    PackedEvent first = firstAfter(reader.earliest());
    return first == null ? last + 1 : first.lsn();
  }

  /** How many of the events that were shown after an lsn are gone. */
  public long lostAfter(long lsn) {
    Eviction gone = reader.evicted();
    Losses.Gap gap =
        gone == null || gone.lsn() <= lsn
            ? null
            : reader.window.losses.after((timestamp, lost) -> lost <= lsn);
    return gone == null || gap == null ? 0 : gone.count() - gap.lostBefore();
  }

  /** The oldest retained event after a cursor. */
  public @Nullable PackedEvent firstAfter(Cursor cursor) {
    try (ChangeScan scan = reader.scan(ChangeQuery.between(null, cursor, Hlc.MAX), Set.of())) {
      return scan.next();
    }
  }
}
