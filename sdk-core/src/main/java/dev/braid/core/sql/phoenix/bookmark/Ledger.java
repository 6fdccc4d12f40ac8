package dev.braid.core.sql.phoenix.bookmark;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.PackedEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was delivered from a partition in the time that is still watched for stragglers. It is
 * stored with the cursor, so it stays small: spans grow wider as they age, and there are about a
 * dozen.
 *
 * @param spans oldest first, each starting where the one before ends
 */
public record Ledger(List<Span> spans) {
  static final Ledger EMPTY = new Ledger(List.of());

  /**
   * The events delivered from a range of time.
   *
   * @param silent how many of the range's index rows are known to give no event
   */
  public record Span(long from, long to, Tally delivered, long silent) {
    public Span with(Tally tally, long silentRows) {
      return new Span(from, to, tally, silentRows);
    }

    public boolean isBlank() {
      return delivered.count() == 0 && silent == 0;
    }
  }

  public boolean isEmpty() {
    return spans.isEmpty();
  }

  /** Events up to this time are not watched. */
  public long floor() {
    return spans.isEmpty() ? Long.MAX_VALUE : spans.get(0).from();
  }

  /** Watches up to a time: from where this ledger ends, or if it is empty, from the time given. */
  public Ledger extend(long fromIfEmpty, long to) {
    long from = spans.isEmpty() ? fromIfEmpty : spans.get(spans.size() - 1).to();
    return to <= from
        ? this
        : new Ledger(
            Stream.concat(spans.stream(), Stream.of(new Span(from, to, Tally.NONE, 0))).toList());
  }

  /** Enters events, which are in time order. Those outside the spans are passed over. */
  public Ledger count(List<PackedEvent> events) {
    List<Span> counted = new ArrayList<>();
    int next = 0;
    for (Span span : spans) {
      Tally tally = span.delivered();
      while (next < events.size() && Mark.time(events.get(next)) <= span.to()) {
        long time = Mark.time(events.get(next));
        int first = next;
        while (next < events.size() && Mark.time(events.get(next)) == time) {
          next++;
        }
        tally = time > span.from() ? tally.plus(Tally.of(time, next - first)) : tally;
      }
      counted.add(span.with(tally, span.silent()));
    }
    return new Ledger(counted);
  }

  /** Joins neighbours while that leaves them narrow for their age, and against the horizon. */
  public Ledger compact(long horizon) {
    Deque<Span> joined = new ArrayDeque<>();
    for (Span span : spans) {
      Span older = joined.peekLast();
      long age = spans.get(spans.size() - 1).to() - span.to();
      if (older != null
          && ((older.isBlank() && span.isBlank())
              || span.to() - older.from() <= Math.min(3 * age + 1_000, horizon / 4 + 1_000))) {
        joined.removeLast();
        joined.add(
            new Span(
                older.from(),
                span.to(),
                older.delivered().plus(span.delivered()),
                older.silent() + span.silent()));
      } else {
        joined.add(span);
      }
    }
    return new Ledger(List.copyOf(joined));
  }

  /** Puts another span in the place of one, or with null drops it and all before it. */
  public Ledger replace(Span span, @Nullable Span with) {
    int index = spans.indexOf(span);
    if (with == null) {
      return new Ledger(List.copyOf(spans.subList(index + 1, spans.size())));
    }
    List<Span> changed = new ArrayList<>(spans);
    changed.set(index, with);
    return new Ledger(changed);
  }

  void write(ByteSink out) {
    out.putVarint(spans.size());
    out.putVarint(spans.isEmpty() ? 0 : floor());
    for (Span span : spans) {
      Tally tally = span.delivered();
      out.putVarint(span.to() - span.from());
      out.putVarint(span.silent());
      out.putVarint(tally.count());
      if (tally.count() != 0) {
        out.putVarint(tally.timeSum() - span.from() * tally.count());
        out.putFixed(tally.timeHash(), Integer.BYTES);
      }
    }
  }

  static Ledger read(ByteCursor in) {
    List<Span> spans = new ArrayList<>();
    int size = in.count();
    for (long from = in.varint(); spans.size() < size; ) {
      long to = from + in.varint();
      long silent = in.varint();
      long count = in.varint();
      Tally tally =
          count == 0
              ? Tally.NONE
              : new Tally(count, in.varint() + from * count, (int) in.fixed(Integer.BYTES));
      spans.add(new Span(from, to, tally, silent));
      from = to;
    }
    return new Ledger(spans);
  }
}
