package dev.braid.engine.storage;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a batch of events has to say about keys of one owner in {@link Family#DERIVED}. Each key is
 * read and written once, and in key order, which RocksDB does several times as fast as any other.
 */
public final class Revisions<V> {
  private final Map<Slot<V>, Slot<V>> slots = new HashMap<>();
  private final List<Slot<V>> all = new ArrayList<>();

  /**
   * The values to store, in key order.
   *
   * @param added how many of the keys had no value
   */
  public record Merged(List<byte[]> keys, List<byte[]> values, int added) {
    public void putInto(Batch batch) {
      for (int i = 0; i < keys.size(); i++) {
        batch.put(Family.DERIVED, keys.get(i), values.get(i));
      }
    }
  }

  /** The revision of a key, which is started if it has none. */
  public V of(byte[] key, Supplier<V> start) {
    Slot<V> slot = new Slot<>(key);
    Slot<V> known = slots.putIfAbsent(slot, slot);
    if (known != null) {
      return requireNonNull(known.revision);
    }
    all.add(slot);
    V revision = start.get();
    slot.revision = revision;
    return revision;
  }

  public int size() {
    return all.size();
  }

  /** Makes each key's new value from its revision and its stored value, if it has one. */
  public Merged merge(Store store, BiFunction<V, byte @Nullable [], byte[]> merger) {
    Collections.sort(all);
    List<byte[]> keys = all.stream().map(slot -> slot.key).toList();
    List<byte @Nullable []> stored =
        keys.isEmpty() ? List.of() : store.getAll(Family.DERIVED, keys);
    List<byte[]> values = new ArrayList<>(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      values.add(merger.apply(requireNonNull(all.get(i).revision), stored.get(i)));
    }
    return new Merged(keys, values, Collections.frequency(stored, null));
  }

  private static final class Slot<V> implements Comparable<Slot<V>> {
    final byte[] key;

    /** The eight bytes after the owner's id, which settle most comparisons. */
    final long head;

    @Nullable V revision;

    Slot(byte[] key) {
      this.key = key;
      long bytes = 0;
      for (int i = Layout.PREFIX; i < Layout.PREFIX + Long.BYTES; i++) {
        bytes = bytes << 8 | (i < key.length ? key[i] & 0xFF : 0);
      }
      head = bytes;
    }

    @Override
    public int compareTo(Slot<V> other) {
      return head == other.head
          ? Arrays.compareUnsigned(key, other.key)
          : Long.compareUnsigned(head, other.head);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Slot<?> that && head == that.head && Arrays.equals(key, that.key);
    }

    @Override
    public int hashCode() {
      return Long.hashCode(head) * 31 + Arrays.hashCode(key);
    }
  }
}
