package dev.braid.engine.table;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The keys from one, inclusive, to another, exclusive, as unsigned bytes. {@link KeyFormat} makes
 * them.
 */
public final class KeyRange {
  public static final KeyRange ALL = new KeyRange(new byte[0], null);
  public static final KeyRange NONE = new KeyRange(new byte[0], new byte[0]);

  private final byte[] from;
  private final byte @Nullable [] to;

  public KeyRange(byte[] from, byte @Nullable [] to) {
    this.from = from;
    this.to = to;
  }

  public byte[] from() {
    return from;
  }

  /** Null for no bound. */
  public byte @Nullable [] to() {
    return to;
  }

  public boolean isEmpty() {
    return to != null && Arrays.compareUnsigned(from, to) >= 0;
  }

  public boolean contains(byte[] key) {
    return Arrays.compareUnsigned(from, key) <= 0
        && (to == null || Arrays.compareUnsigned(key, to) < 0);
  }
}
