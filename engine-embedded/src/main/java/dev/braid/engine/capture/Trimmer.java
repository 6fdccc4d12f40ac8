package dev.braid.engine.capture;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.catalog.StreamOptions;
import dev.braid.engine.changelog.ChangeQuery;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Revisions;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves a window along. Events are read without holding up writers, and each batch of them is
 * accounted for in one short write.
 *
 * <ol>
 *   <li>A stream that is counted takes note of the new events, which compacts the older ones.
 *   <li>The floor passes the oldest events for as long as they are too old or too many.
 * </ol>
 */
final class Trimmer {
  private static final Duration KEPT = Duration.ofDays(7);
  private static final Duration HOLD_LIFE = Duration.ofDays(30);
  private static final int BATCH_EVENTS = 8192;

  private final Captures captures;
  private final Capture capture;
  private final StreamOptions options;
  private final CaptureReader reader;
  private final Window window;

  Trimmer(Captures captures, Capture capture, CaptureReader reader) {
    this.captures = captures;
    this.capture = capture;
    this.options = capture.options();
    this.reader = reader;
    this.window = reader.window;
  }

  /** False only if a run would surely leave the event. */
  boolean mayBePastLimit(PackedEvent event) {
    Duration retention = options.retention();
    return (retention != null && event.version() <= olderThan(retention).value())
        || captures.timeline.lsn() - event.lsn() >= options.maxEvents();
  }

  boolean isKeptOnlyByHolds(PackedEvent event) {
    return options.retention() == null && event.version() <= olderThan(KEPT).value();
  }

  void run() {
    synchronized (window) {
      releaseAbandoned();
      Hlc upTo = new Hlc(captures.timeline.committed());
      Coverage coverage = reader.coverage();
      Hlc horizon = Comparators.min(horizon(coverage), upTo);
      boolean uncounted = options.isCounted() && reader.hasEventsAfter(window.tally().upTo());
      if (uncounted
          || window.oldest <= horizon.value()
          || window.tally().shown() > options.maxEvents()) {
        captures.willTrim(capture);
        while (uncounted) {
          uncounted = count(coverage, upTo);
        }
        boolean more = true;
        while (more) {
          more = evict(coverage, horizon, upTo);
        }
      }
      passDroppedTables(coverage, horizon);
    }
  }

  private void releaseAbandoned() {
    Instant longAgo = captures.timeline.clock().instant().minus(HOLD_LIFE);
    Supplier<Stream<Hold>> abandoned =
        () ->
            window.holds.all().stream()
                .filter(
                    hold ->
                        hold.seenAt().isBefore(longAgo)
                            && !reader.coverage().capture().isDeliveredBy(hold.holder()));
    if (abandoned.get().findAny().isPresent()) {
      write(step -> abandoned.get().forEach(hold -> window.holds.release(hold.holder(), step)));
    }
  }

  /** Takes note of a batch of new events, and says whether there are more. */
  private boolean count(Coverage coverage, Hlc upTo) {
    Window.Tally tally = window.tally();
    long shown = tally.shown();
    Cursor reached = tally.upTo();
    Revisions<Newest> newest = new Revisions<>();
    try (ChangeScan scan = reader.unfiltered(coverage, ChangeQuery.between(null, reached, upTo))) {
      for (int taken = 0; taken < BATCH_EVENTS && scan.peek() != null; taken++) {
        PackedEvent event = requireNonNull(scan.next());
        reached = Cursor.at(event.timestamp(), event.lsn());
        if (!reader.filter.includes(event)) {
          continue;
        }
        if (options.compacted()) {
          newest.of(reader.filter.keyOf(event), Newest::new).place = Filter.placeOf(event);
        } else {
          shown++;
        }
      }
      Revisions.Merged places = newest.merge(captures.store, (next, stored) -> next.place);
      Window.Tally counted = new Window.Tally(reached, shown + places.added());
      if (!counted.equals(tally)) {
        write(
            step -> {
              places.putInto(step.batch());
              window.move(window.edge().floor(), Map.of(), counted, step);
            });
      }
      return scan.peek() != null;
    }
  }

  /** Where a key's newest event of a batch is. */
  private static final class Newest {
    byte[] place = {};
  }

  /** Has the floor pass a batch of events, and says whether it may pass more. */
  private boolean evict(Coverage coverage, Hlc horizon, Hlc upTo) {
    Cut cut = new Cut();
    PackedEvent next;
    try (ChangeScan scan =
        reader.unfiltered(coverage, ChangeQuery.between(null, cut.floor, upTo))) {
      for (next = scan.next(); next != null && cut.takes(next, horizon); next = scan.next()) {
        cut.add(next, scan.peek());
      }
    }
    if (cut.events > 0) {
      write(cut::store);
    }
    if (window.edge().floor().equals(cut.floor)) {
      window.oldest = next == null ? upTo.value() + 1 : next.version();
      return cut.events >= BATCH_EVENTS;
    }
    return false;
  }

  /** The floor's way past some events. */
  private final class Cut {
    final Map<String, Eviction> lost = new HashMap<>();
    final List<Losses.Run> runs = new ArrayList<>();
    final List<byte[]> keys = new ArrayList<>();
    Cursor floor = window.edge().floor();
    long shown = window.tally().shown();
    long newestAged;
    int events;

    /** A batch ends with a commit, so that age never shows a part of one. */
    boolean takes(PackedEvent event, Hlc horizon) {
      boolean room = events < BATCH_EVENTS || floor.sequence() != Cursor.COMPLETE;
      return room && (event.version() <= horizon.value() || shown > options.maxEvents());
    }

    void add(PackedEvent event, @Nullable PackedEvent following) {
      events++;
      newestAged = shown > options.maxEvents() ? newestAged : event.version();
      floor = event.cursorBefore(following);
      if (reader.filter.shows(event, Hlc.MAX)) {
        shown -= options.isCounted() ? 1 : 0;
        lost.merge(
            event.partitionId(), new Eviction(event.timestamp(), event.lsn(), 1), Eviction::and);
        Losses.add(event, runs);
        if (options.compacted()) {
          keys.add(reader.filter.keyOf(event));
        }
      }
    }

    void store(Step step) {
      // A hold, a pause or a longer lookback may have come since the events were read.
      if (newestAged <= horizon(step.catalog().coverage(capture)).value()) {
        keys.forEach(key -> step.batch().delete(Family.DERIVED, key));
        if (!runs.isEmpty()) {
          window.losses.append(runs, window.holds.least(), step);
        }
        window.move(floor, lost, new Window.Tally(window.tally().upTo(), shown), step);
      }
    }
  }

  /** The rows of a dropped table are kept, for snapshots, until the floor has passed its end. */
  private void passDroppedTables(Coverage coverage, Hlc horizon) {
    for (Table table : coverage.dropped()) {
      Cursor end = Cursor.after(table.dropped());
      if (table.dropped().value() < Math.min(window.oldest, horizon.value() + 1)
          && window.edge().floor().compareTo(end) < 0) {
        write(step -> window.move(end, Map.of(), window.tally(), step));
      }
    }
  }

  private void write(Consumer<Step> body) {
    captures.committer.write(
        step -> {
          step.catalog().coverage(capture);
          body.accept(step);
        });
  }

  /** The newest timestamp whose events are too old. */
  private Hlc horizon(Coverage coverage) {
    Optional<Hlc> lookback = coverage.lookback().map(this::olderThan);
    if (capture.isCdcObject() && lookback.isPresent()) {
      return lookback.get();
    }
    Duration retention = options.retention();
    Hlc horizon =
        coverage.capture().paused()
            ? Hlc.MIN
            : Comparators.min(olderThan(KEPT), window.holds.least());
    horizon = retention == null ? horizon : olderThan(retention);
    return Comparators.max(horizon, lookback.orElse(Hlc.MIN));
  }

  private Hlc olderThan(Duration age) {
    return Hlc.endOf(captures.timeline.clock().millis() - age.toMillis() - 1);
  }
}
