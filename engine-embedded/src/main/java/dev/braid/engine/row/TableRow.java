package dev.braid.engine.row;

import dev.braid.core.time.Hlc;
import org.jspecify.annotations.Nullable;

/** A row, in the schema of the table that it was read through. Cells are decoded on demand. */
public final class TableRow {
  private final byte[] key;
  private final long timestamp;
  private final Image image;
  private int @Nullable [] offsets;

  public TableRow(byte[] key, long timestamp, Image image) {
    this.key = key;
    this.timestamp = timestamp;
    this.image = image;
  }

  public byte[] key() {
    return key;
  }

  /** The value of the column with this place, or null if it is NULL or was never written. */
  public @Nullable Object get(int column) {
    if (offsets == null) {
      offsets = image.offsets();
    }
    return image.value(column, offsets);
  }

  /** The row's last commit; for a row with a pending write, the last commit before the read. */
  public Hlc timestamp() {
    return new Hlc(timestamp);
  }
}
