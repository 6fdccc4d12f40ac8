package dev.braid.core.reader;

import dev.braid.core.lineage.Cursor;
import org.jspecify.annotations.Nullable;

/** A partition that a {@link Reader} was told to read. */
public final class Slot {
  final String id;
  private final Reader reader;

  /** Its events up to here are delivered, even if its lane is further back. */
  Cursor floor;

  @Nullable Lane lane;
  long unfinishedBytes;

  Slot(Reader reader, String id, Cursor floor) {
    this.reader = reader;
    this.id = id;
    this.floor = floor;
  }

  /** The point after all that has been delivered. */
  public Cursor cursor() {
    return lane == null || floor.compareTo(lane.cursor) > 0 ? floor : lane.cursor;
  }

  /** Whether the last read found nothing more. */
  public boolean isCaughtUp() {
    return lane == null || lane.caughtUp;
  }

  /** Reports that delivered events of this weight no longer take memory. */
  public void free(long bytes) {
    charge(-bytes);
  }

  void charge(long bytes) {
    unfinishedBytes += bytes;
    reader.unfinishedBytes += bytes;
    if (lane != null) {
      lane.unfinishedBytes += bytes;
    }
  }

  /** Stops the reading. A page that is on its way is dropped. */
  public void close() {
    if (lane != null) {
      lane.remove(this);
    }
  }
}
