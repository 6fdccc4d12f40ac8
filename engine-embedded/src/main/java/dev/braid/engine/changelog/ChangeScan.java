package dev.braid.engine.changelog;

import org.jspecify.annotations.Nullable;
import dev.braid.core.event.PackedEvent;
/** Events in the order of (timestamp, lsn), which inside a commit is key order. */
public final class ChangeScan implements AutoCloseable {
  private ChangeScan() {}
  /** The next event, or null after the last. */
  public @Nullable PackedEvent next() { throw new UnsupportedOperationException(); }
  @Override public void close() {}
}
