package dev.braid.core.sql.phoenix;

import dev.braid.core.Operation;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.sql.phoenix.bookmark.Bookmark;
import dev.braid.core.sql.phoenix.bookmark.Bookmark.Rereading;
import dev.braid.core.sql.phoenix.bookmark.Ledger;
import dev.braid.core.sql.phoenix.bookmark.Ledger.Span;
import dev.braid.core.sql.phoenix.bookmark.Mark;
import dev.braid.core.sql.phoenix.bookmark.Tally;
import dev.braid.core.sql.phoenix.survey.Survey;
import dev.braid.core.sql.phoenix.table.KeyFilter;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares a partition's ledger with the index, to find events that appeared behind the head.
 *
 * <p>Mostly that is one COUNT. Every audit covers the newest spans, every fourth reaches four times
 * as far back, and so on, so an event is counted a few times in all. A span is counted once more
 * when it passes the horizon, and then dropped.
 */
final class Audit {
  /** So few events are counted at every audit. */
  private static final int CHEAP = 5_000;

  /**
   * An index row is written before its table row, so for this long a silent one may yet give an
   * event.
   */
  private static final long IN_FLIGHT = 60_000;

  /** Counting competes with catching up, and few events are late to a reader that is behind. */
  private static final int SLOWER_WHEN_BEHIND = 30;

  private final Visit visit;
  private final long now;
  private final Mark head;
  private Ledger ledger;
  private @Nullable Rereading rereading;

  private Audit(Visit visit, Bookmark at, long now) {
    this.visit = visit;
    this.now = now;
    this.head = at.head();
    this.ledger = at.ledger();
  }

  /**
   * Audits if it is this partition's turn, among a number that are being read.
   *
   * @param look a new number asks for an audit of all spans, out of turn
   * @return the bookmark to go on from, with a rereading if there are stragglers
   */
  static Bookmark ifDue(Visit visit, Survey survey, Bookmark at, long partitions, int look)
      throws SQLException {
    Trail trail = visit.trail();
    long interval =
        Math.max(visit.timing().pace(1), partitions > 4 ? partitions * survey.auditSpacing() : 0);
    long pause = trail.behind ? interval * SLOWER_WHEN_BEHIND : interval;
    // A reader that has just resumed may not stay for long, so it does not wait for its turn.
    boolean asked = trail.look != look;
    if (at.ledger().isEmpty()
        || (!asked
            && (survey.now() - trail.auditedAt < pause
                || (trail.auditedAt > 0 && survey.audits().getAndDecrement() <= 0)))) {
      trail.look = look;
      return at;
    }
    trail.auditedAt = survey.now();
    trail.audits++;
    Audit audit = new Audit(visit, at, survey.now());
    audit.run(
        survey,
        asked ? survey.now() : interval << (Integer.numberOfTrailingZeros(trail.audits) / 2 * 2));
    if (audit.rereading != null) {
      trail.key = null;
      trail.auditedAt = 0; // Other spans may have stragglers too.
      trail.audits--;
    } else {
      trail.look = look;
    }
    return at.with(audit.ledger, audit.rereading);
  }

  private void run(Survey survey, long depth) throws SQLException {
    long sealed = visit.timing().sealed(now);
    boolean stored = survey.stored().contains(visit.partition());
    List<Span> spans =
        ledger.spans().stream()
            .filter(span -> span.to() <= Math.min(head.done(), visit.upTo()))
            .toList();
    int oldest = 0;
    for (; oldest < spans.size() && spans.get(oldest).to() <= sealed; oldest++) {
      if (stored && !verify(spans.get(oldest), true)) {
        return;
      }
      ledger = ledger.replace(spans.get(oldest), null);
    }
    int first = spans.size();
    long rows = 0;
    for (; first > oldest; first--) {
      Span span = spans.get(first - 1);
      long more = span.delivered().count() + span.silent();
      if (first < spans.size() && span.to() < head.done() - depth && rows + more > CHEAP) {
        break;
      }
      rows += more;
    }
    List<Span> covered = spans.subList(first, spans.size());
    if (covered.isEmpty()) {
      return;
    }
    if (stored && count(covered.get(0).from(), covered.get(covered.size() - 1).to()) != rows) {
      for (Span span : covered) {
        if (!verify(span, false)) {
          return;
        }
      }
    }
    Span front = ledger.spans().get(0);
    if (first == oldest && front.isBlank() && front.from() < sealed) {
      ledger = ledger.replace(front, new Span(sealed, front.to(), Tally.NONE, 0));
    }
  }

  /**
   * Whether a span has no straggler. If it has, plans the narrowest rereading that will find them
   * all.
   */
  private boolean verify(Span span, boolean lastTime) throws SQLException {
    long rows = count(span.from(), span.to());
    if (rows == span.delivered().count() + (lastTime ? 0 : span.silent())) {
      return true;
    }
    Census found = census(span.from(), span.to());
    Tally missed = found.all.minus(span.delivered());
    boolean reachesExpired = span.from() < visit.timing().expired(now);
    if (missed.equals(Tally.NONE) || (reachesExpired && missed.count() <= 0)) {
      if (!lastTime && span.to() < now - IN_FLIGHT) {
        ledger = ledger.replace(span, span.with(found.all, Math.max(0, rows - found.all.count())));
      }
      return true;
    }
    OptionalLong time = missed.onlyTime(span.from());
    Tally kept;
    if (time.isPresent()) {
      rereading = new Rereading(Mark.after(time.getAsLong() - 1), time.getAsLong(), false, 0);
      kept = found.all.minus(census(time.getAsLong() - 1, time.getAsLong()).all);
    } else {
      rereading =
          new Rereading(
              Mark.after(span.from()), span.to(), missed.equals(found.unknownExpiries), 0);
      kept = rereading.expiriesOnly() ? found.all.minus(found.expiries) : Tally.NONE;
    }
    ledger = ledger.replace(span, span.with(kept, 0));
    return false;
  }

  private long count(long from, long to) throws SQLException {
    return visit.index().count(visit.sql(), visit.partition(), from, to);
  }

  private Census census(long from, long to) throws SQLException {
    Census census = new Census(visit.trail().delivered.test());
    visit.scanner().forEach(visit.partition(), from, to, KeyFilter.NONE, census::add);
    return census;
  }

  /** The tallies of the events that a range has now. */
  private static final class Census {
    private final Predicate<PackedEvent> delivered;
    Tally all = Tally.NONE;
    Tally expiries = Tally.NONE;
    Tally unknownExpiries = Tally.NONE;

    Census(Predicate<PackedEvent> delivered) {
      this.delivered = delivered;
    }

    void add(PackedEvent event) {
      Tally one = Tally.of(Mark.time(event), 1);
      all = all.plus(one);
      if (event.operation() == Operation.TTL_DELETE) {
        expiries = expiries.plus(one);
        unknownExpiries = delivered.test(event) ? unknownExpiries : unknownExpiries.plus(one);
      }
    }
  }
}
