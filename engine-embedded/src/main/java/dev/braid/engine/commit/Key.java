package dev.braid.engine.commit;

import com.google.common.hash.Hashing;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key that can go in maps. */
final class Key implements Comparable<Key> {
  final byte[] bytes;
  private int hash;

  Key(byte[] bytes) {
    this.bytes = bytes;
  }

  @Override
  public int compareTo(Key other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    if (hash == 0) {
      hash = Hashing.murmur3_32_fixed().hashBytes(bytes).asInt();
    }
    return hash;
  }
}
