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
    return new ReadLimits(
        page, Math.min(3L * page, 16 * MB), total(32 * MB, page, feeds.size(), heap()));
  }

  /** Leaves room for the changes that wait behind a slow row. */
  public static ReadLimits processing(List<Feed> feeds) {
    int page = feeds.get(0).pageBytes();
    return new ReadLimits(page, Math.max(page, 8 * MB), total(48 * MB, page, feeds.size(), heap()));
  }

  /** One stream's part. Together they take no more than a third of a small heap. */
  static long total(long least, int pageBytes, int streams, long heap) {
    return Math.min(Math.max(least, LEAST_PAGES * pageBytes), heap / 3) / streams;
  }

  private static long heap() {
    return Runtime.getRuntime().maxMemory();
  }
}
