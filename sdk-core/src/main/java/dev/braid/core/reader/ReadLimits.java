package dev.braid.core.reader;

import dev.braid.core.source.Feed;
import java.util.List;

/**
 * How far reading may run ahead of the consumer, in bytes.
 *
 * @param pageBytes one read
 * @param laneBytes read and unfinished, for partitions that are read together
 * @param totalBytes read or being read and unfinished, for a stream
 */
public record ReadLimits(int pageBytes, long laneBytes, long totalBytes) {
  private static final int KB = 1024;
  private static final int MB = 1024 * KB;

  public static ReadLimits observing(List<Feed> feeds) {
    return of(feeds, 768 * KB, 32 * MB);
  }

  /** Leaves room for the changes that wait behind a slow row. */
  public static ReadLimits processing(List<Feed> feeds) {
    return of(feeds, 8 * MB, 48 * MB);
  }

  /** A page of the engine stays in the processor's cache. A query of Phoenix is dear. */
  private static ReadLimits of(List<Feed> feeds, long engineLane, long engineTotal) {
    return feeds.get(0).isCommitOrdered()
        ? new ReadLimits(256 * KB, engineLane, engineTotal / feeds.size())
        : new ReadLimits(16 * MB, 16L * MB, 96L * MB / feeds.size());
  }
}
