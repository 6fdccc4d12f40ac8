package dev.braid.server.console;

import com.google.common.hash.Hashing;
import dev.braid.core.ChangeEvent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks one event a frame, which a person can follow, and counts the rest without decoding them.
 * After a quiet spell, a burst is shown whole.
 */
final class Sampler {
  private static final int BURST = 40;

  /**
   * What has happened since the last frame.
   *
   * @param seen all events since the tail began, shown or not
   * @param problem why the tail ends here, if it does
   */
  record Frame(long seen, List<ShownChange> changes, @Nullable String problem) {}

  private List<ShownChange> picked = new ArrayList<>();
  private int allowance = BURST;
  private long seen;
  private long leftOut;

  synchronized void offer(List<ChangeEvent> events) {
    int taken = Math.min(allowance, events.size());
    // A commit's events are in key order, so a fixed place would always show the same keys.
    int from =
        Math.floorMod(Hashing.murmur3_32_fixed().hashLong(seen).asInt(), events.size() - taken + 1);
    seen += events.size();
    allowance -= taken;
    leftOut += from;
    for (ChangeEvent event : events.subList(from, from + taken)) {
      picked.add(ShownChange.of(event, leftOut));
      leftOut = 0;
    }
    leftOut += events.size() - from - taken;
  }

  synchronized Frame next(@Nullable String problem) {
    Frame frame = new Frame(seen, picked, problem);
    picked = new ArrayList<>();
    allowance = Math.min(BURST, allowance + 1);
    return frame;
  }
}
