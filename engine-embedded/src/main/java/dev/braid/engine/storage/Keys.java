package dev.braid.engine.storage;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Arithmetic on keys, which are ordered as unsigned bytes. */
public final class Keys {
  private Keys() {}

  /** The least key that is greater than this one. */
  public static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  /** The least key that is greater than all that start with a prefix, or null if there is none. */
  public static byte @Nullable [] afterPrefix(byte[] prefix) {
    for (int i = prefix.length - 1; i >= 0; i--) {
      if (prefix[i] != (byte) 0xFF) {
        byte[] next = Arrays.copyOf(prefix, i + 1);
        next[i]++;
        return next;
      }
    }
    return null;
  }
}
