package dev.braid.benchmarks.wide;

import dev.braid.benchmarks.measure.Report;
import java.util.function.IntFunction;

/**
 * A row of the wide table.
 *
 * @param size the smaller of its two sizes
 * @param unit what the size counts
 */
record Case(String path, int size, String unit, IntFunction<Load> load, Trial.Body body) {
  Case(String path, int events, IntFunction<Load> load, Trial.Body body) {
    this(path, events, "events", load, body);
  }

  Case {
    size = Report.scaled(size);
  }

  Trial run(Site site, int factor, boolean watched) throws Exception {
    Trial trial = new Trial(site, load.apply(size * factor), size * factor, watched);
    body.run(trial);
    return trial;
  }
}
