package dev.braid.core.sql.phoenix;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.sql.phoenix.bookmark.Mark;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/**
 * The fingerprints of a partition's most recently delivered events. They tell a straggler from its
 * neighbours. Forgetting one can only repeat an event, never lose one. Not thread-safe.
 */
final class Delivered {
  /** What a page's entry costs besides its fingerprints, in longs. */
  private static final int OVERHEAD = 6;

  private final Deque<Entry> entries = new ArrayDeque<>();
  private long size;

  private static final class Entry {
    final long newest;
    final long[] fingerprints;

    Entry(List<PackedEvent> events, long floor) {
      newest = events.stream().mapToLong(Mark::time).max().orElse(floor);
      fingerprints =
          events.stream()
              .filter(event -> Mark.time(event) > floor)
              .mapToLong(Mark::fingerprint)
              .toArray();
    }
  }

  /** Adds the events after a time, and forgets older ones and those beyond a number of longs. */
  void add(List<PackedEvent> events, long floor, long capacity) {
    Entry entry = new Entry(events, floor);
    if (entry.fingerprints.length > 0) {
      entries.add(entry);
      size += entry.fingerprints.length + OVERHEAD;
    }
    while (!entries.isEmpty() && (size > capacity || entries.element().newest <= floor)) {
      size -= entries.remove().fingerprints.length + OVERHEAD;
    }
  }

  /** A test for the events that are remembered now. */
  Predicate<PackedEvent> test() {
    long[] sorted =
        entries.stream()
            .flatMapToLong(entry -> Arrays.stream(entry.fingerprints))
            .sorted()
            .toArray();
    return event -> Arrays.binarySearch(sorted, Mark.fingerprint(event)) >= 0;
  }
}
