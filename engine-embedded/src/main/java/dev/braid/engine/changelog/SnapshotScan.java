package dev.braid.engine.changelog;

import org.jspecify.annotations.Nullable;
import dev.braid.core.event.PackedEvent;
/** A table's rows as of a timestamp, each once, as inserts in the schema of that time. */
public final class SnapshotScan implements AutoCloseable {
  private SnapshotScan() {}
  /** The next row, or null after the last. */
  public @Nullable PackedEvent next() { throw new UnsupportedOperationException(); }
  /** The point just after the last row returned. Its toString() is the text to resume from. */
  public Object cursor() { throw new UnsupportedOperationException(); }
  @Override public void close() {}
}
