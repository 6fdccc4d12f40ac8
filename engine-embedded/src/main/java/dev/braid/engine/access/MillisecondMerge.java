package dev.braid.engine.access;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.Column;
import dev.braid.core.time.Hlc;
import dev.braid.engine.value.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A log in the order of millisecond and then key. Each commit is in key order already, so the
 * commits of one millisecond are merged. A large commit keeps the scan that found it, and the rest
 * of the log gets a new one, so that memory does not grow with a commit's size.
 */
final class MillisecondMerge implements Events {
  private static final int BUFFERED_BYTES_PER_COMMIT = 1 << 20;

  private final Function<Cursor, Events> scanner;
  private final List<Column> key;
  private final PriorityQueue<Commit> commits = new PriorityQueue<>(this::compare);
  private Events log;
  private @Nullable PackedEvent ahead;

  MillisecondMerge(Function<Cursor, Events> scanner, Cursor start, List<Column> key) {
    this.scanner = scanner;
    this.key = key;
    this.log = scanner.apply(start);
  }

  /**
   * What is left of a commit: the events read so far, of which there is always one, then the tail.
   */
  private static final class Commit {
    final Deque<PackedEvent> events = new ArrayDeque<>();
    @Nullable Events tail;

    void close() {
      if (tail != null) {
        tail.close();
      }
    }
  }

  @Override
  public @Nullable PackedEvent next() {
    if (commits.isEmpty()) {
      readMillisecond();
    }
    Commit commit = commits.peek();
    if (commit == null) {
      return null;
    }
    PackedEvent event = commit.events.getFirst();
    PackedEvent more = commit.tail != null && commit.events.size() == 1 ? commit.tail.next() : null;
    if (more != null && more.timestamp().equals(event.timestamp())) {
      commit.events.add(more);
    }
    commits.remove();
    commit.events.removeFirst();
    if (commit.events.isEmpty()) {
      commit.close();
    } else {
      commits.add(commit);
    }
    return event;
  }

  private void readMillisecond() {
    PackedEvent event = ahead == null ? log.next() : ahead;
    long millisecond = event == null ? 0 : event.timestamp().epochMilli();
    while (event != null && event.timestamp().epochMilli() == millisecond) {
      Hlc timestamp = event.timestamp();
      Commit commit = new Commit();
      for (int bytes = 0;
          event != null && event.timestamp().equals(timestamp);
          event = log.next()) {
        commit.events.add(event);
        if (commit.events.size() == 1) {
          commits.add(commit);
        }
        bytes += event.weight();
        if (bytes > BUFFERED_BYTES_PER_COMMIT) {
          Events rest = scanner.apply(Cursor.after(timestamp));
          commit.tail = log;
          log = rest;
        }
      }
    }
    ahead = event;
  }

  private int compare(Commit one, Commit other) {
    PackedEvent left = one.events.getFirst();
    PackedEvent right = other.events.getFirst();
    for (int part = 0; part < key.size(); part++) {
      Object a = left.keyPart(part);
      Object b = right.keyPart(part);
      int order = Values.compare(a, b);
      if (order != 0) {
        return key.get(part).descending() && a != null && b != null ? -order : order;
      }
    }
    return left.timestamp().compareTo(right.timestamp());
  }

  @Override
  public void close() {
    commits.forEach(Commit::close);
    log.close();
  }
}
