package dev.braid.benchmarks.measure;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The most memory that a JVM was seen to hold, in megabytes. Only Linux tells the resident set. */
public record Footprint(long liveHeap, long resident) {
  public static final Footprint NONE = new Footprint(0, 0);

  private static final Path STATUS = Path.of("/proc/self/status");

  /** The work gets this many times as long as each collection took. */
  private static final int PAUSES = 6;

  /** Collects the garbage again and again while it is open, which spoils any timing. */
  public static final class Watch implements AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);
    private final CompletableFuture<Footprint> most =
        CompletableFuture.supplyAsync(this::watch, work -> new Thread(work).start());

    private Footprint watch() {
      Footprint seen = NONE;
      for (long pause = TimeUnit.MILLISECONDS.toNanos(10);
          !Uninterruptibles.awaitUninterruptibly(closed, pause, TimeUnit.NANOSECONDS); ) {
        long start = System.nanoTime();
        seen = seen.max(now());
        pause = PAUSES * (System.nanoTime() - start);
      }
      return seen.max(now());
    }

    /** Ends the watch. */
    public Footprint most() {
      close();
      return most.join();
    }

    @Override
    public void close() {
      closed.countDown();
    }
  }

  public static Footprint now() {
    System.gc();
    long heap =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum();
    try (Stream<String> lines = Files.exists(STATUS) ? Files.lines(STATUS) : Stream.empty()) {
      long kilobytes =
          lines
              .filter(line -> line.startsWith("VmRSS:"))
              .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
              .sum();
      return new Footprint(heap >> 20, kilobytes >> 10);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Footprint max(Footprint other) {
    return new Footprint(Math.max(liveHeap, other.liveHeap), Math.max(resident, other.resident));
  }
}
