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
  private static final long MB = 1 << 20;

  /** Enough for all the reads that may be under way, and some pages that are being handled. */
  private static final long LEAST_PAGES = 6;

  public static ReadLimits observing(List<Feed> feeds) {
    int page = feeds.get(0).pageBytes();
    return new ReadLimits(page, Math.min(3L * page, 16 * MB), total(32 * MB, feeds));
  }

  /** Leaves room for the changes that wait behind a slow row. */
  public static ReadLimits processing(List<Feed> feeds) {
    int page = feeds.get(0).pageBytes();
    return new ReadLimits(page, Math.max(page, 8 * MB), total(48 * MB, feeds));
  }

  /** No more than a third of a small heap. */
  private static long total(long least, List<Feed> feeds) {
    long wanted = Math.max(least, LEAST_PAGES * feeds.get(0).pageBytes());
    return Math.min(wanted, Runtime.getRuntime().maxMemory() / 3) / feeds.size();
  }
}
