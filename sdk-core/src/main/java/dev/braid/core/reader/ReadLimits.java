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

  /** A page of the engine stays in the processor's cache. A query of Phoenix is slow to start. */
  private static int pageBytes(List<Feed> feeds) {
    return feeds.get(0).isCommitOrdered() ? 256 * KB : 4 * MB;
  }

  public static ReadLimits observing(List<Feed> feeds) {
    return new ReadLimits(pageBytes(feeds), 3L * pageBytes(feeds), 32L * MB / feeds.size());
  }

  /** Leaves room for the changes that wait behind a slow row. */
  public static ReadLimits processing(List<Feed> feeds) {
    return new ReadLimits(pageBytes(feeds), 8L * MB, 48L * MB / feeds.size());
  }
}
