package dev.braid.engine.capture;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.braid.core.lineage.Cursor;

/**
 * Stretches of the logs in which a stream is known to show nothing. A reader that keeps only the
 * lsn of its last event would otherwise pass the same hidden events with every poll. Thread-safe.
 */
final class QuietSpans {
  private static final int MOST = 1024;

  private final RangeSet<Cursor> spans = TreeRangeSet.create();

  /** The furthest point that is known to have the same next event as a given one. */
  synchronized Cursor skip(Cursor from) {
    Range<Cursor> span = spans.rangeContaining(from);
    return span == null ? from : span.upperEndpoint();
  }

  synchronized void add(Cursor from, Cursor to) {
    if (spans.asRanges().size() == MOST) {
      spans.clear();
    }
    if (from.compareTo(to) < 0) {
      spans.add(Range.closed(from, to));
    }
  }
}
