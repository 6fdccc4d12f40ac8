package dev.braid.benchmarks.wide;

import java.util.List;
import java.util.stream.LongStream;

/**
 * What is written to a table: upserts that go round its keys, in no order of theirs.
 *
 * @param commit how many upserts a commit has
 * @param reshaped whether a split or a merge follows each commit
 */
record Load(Layout layout, int events, int keys, int commit, int partitions, boolean reshaped) {
  /** A prime above any number of keys, so that stepping by it visits each once. */
  private static final long STRIDE = 1_000_000_007;

  /** Each key is inserted, and then updated once. */
  static Load of(Layout layout, int events) {
    int keys = Math.max(1, events / 2);
    return new Load(
        layout, events, keys, Math.min(keys, layout == Layout.LARGE_ROWS ? 10 : 100), 1, false);
  }

  static Load orders(int events) {
    return of(Layout.ORDERS, events);
  }

  /** Each key is written once. */
  static Load inserts(Layout layout, int rows) {
    return new Load(layout, rows, rows, 100, 1, false);
  }

  static Load singleRows(int events) {
    return new Load(Layout.ORDERS, events, events, 1, 1, false);
  }

  static Load hotKey(int events) {
    return new Load(Layout.ORDERS, events, 1, 1, 1, false);
  }

  static Load partitions(int partitions) {
    return new Load(Layout.ORDERS, 100_000, 50_000, 100, partitions, false);
  }

  static Load lineage(int depth) {
    return new Load(Layout.ORDERS, depth * 10, 100, 10, 1, true);
  }

  List<Object> row(long stamp) {
    return layout.row(key(stamp), stamp);
  }

  long key(long stamp) {
    return stamp % keys * STRIDE % keys;
  }

  int commits() {
    return (events + commit - 1) / commit;
  }

  List<List<Object>> commit(int number) {
    return LongStream.range((long) number * commit, Math.min(events, (number + 1L) * commit))
        .mapToObj(this::row)
        .toList();
  }

  /** The stamp of the oldest write that no later one replaces. */
  int firstStanding() {
    return events - keys;
  }
}
