package dev.braid.benchmarks.soak;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.braid.benchmarks.measure.Footprint;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** What a JVM holds. Its heap must be resident from the start, so that the rest is native. */
record Vitals(long heap, long threads, long files, long nativeMemory) {
  /** One figure, with the rise that noise can explain beside a tenth of it. */
  record Gauge(String name, ToLongFunction<Vitals> figure, long noise) {}

  static final List<Gauge> GAUGES =
      List.of(
          new Gauge("heap MB", Vitals::heap, 2),
          new Gauge("threads", Vitals::threads, 6),
          new Gauge("files", Vitals::files, 12),
          new Gauge("native MB", Vitals::nativeMemory, 8));

  static Vitals now() {
    Footprint memory = Footprint.now();
    return new Vitals(
        memory.liveHeap(),
        ManagementFactory.getThreadMXBean().getThreadCount(),
        ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getOpenFileDescriptorCount(),
        memory.resident() - (Runtime.getRuntime().totalMemory() >> 20));
  }

  /**
   * The first third is warm-up. Peaks are compared, since RocksDB fills and frees its buffers.
   *
   * @return a line for each figure whose peak in the last third is above that in the second
   */
  static List<String> rises(String process, List<Vitals> samples) {
    int third = samples.size() / 3;
    List<String> rises = new ArrayList<>();
    for (Gauge gauge : GAUGES) {
      long before =
          samples.subList(third, 2 * third).stream().mapToLong(gauge.figure).max().orElseThrow();
      long after =
          samples.subList(2 * third, samples.size()).stream()
              .mapToLong(gauge.figure)
              .max()
              .orElseThrow();
      if (after > before + before / 10 + gauge.noise) {
        rises.add(
            "The "
                + gauge.name
                + " of the "
                + process
                + " rose from "
                + before
                + " to "
                + after
                + ".");
      }
    }
    return rises;
  }
}
