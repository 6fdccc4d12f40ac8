package dev.braid.engine.partition;

import com.google.common.hash.Hashing;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a table. Only its size ever changes: closing it makes a copy.
 *
 * <p>Its keys are salted ones. Its events have timestamps in {@code (start, end)}, and a split or
 * merge takes the first timestamp of a millisecond, so the same holds in milliseconds for {@code
 * [start, end)}.
 */
public final class Region {
  static final long OPEN = Long.MAX_VALUE;

  private final int number;
  private final String id;
  private final List<Integer> parents;
  private final byte[] startKey;
  private final byte @Nullable [] endKey;
  private final boolean pinned;
  private final long start;
  private final long end;
  private final AtomicLong bytes;
  private volatile long savedBytes;

  private Region(
      int number,
      String id,
      List<Integer> parents,
      byte[] startKey,
      byte @Nullable [] endKey,
      boolean pinned,
      long start,
      long end,
      long bytes) {
    this.number = number;
    this.id = id;
    this.parents = parents;
    this.startKey = startKey;
    this.endKey = endKey;
    this.pinned = pinned;
    this.start = start;
    this.end = end;
    this.bytes = new AtomicLong(bytes);
    this.savedBytes = bytes;
  }

  static Region open(
      int number,
      List<Integer> parents,
      byte[] startKey,
      byte @Nullable [] endKey,
      boolean pinned,
      long start,
      long bytes) {
    return new Region(
        number, id(number, start), parents, startKey, endKey, pinned, start, OPEN, bytes);
  }

  /** 24 digits that tell it from others at a glance, and 8 that are its number. */
  private static String id(int number, long start) {
    String hash = Hashing.murmur3_128().newHasher().putLong(start).putInt(number).hash().toString();
    return hash.substring(0, 24) + HexFormat.of().toHexDigits(number);
  }

  /** The number that an id names, or a negative one if the text is no id. */
  static int numberIn(String id) {
    return id.length() == 32 && id.chars().allMatch(HexFormat::isHexDigit)
        ? HexFormat.fromHexDigits(id, 24, 32)
        : -1;
  }

  Region closedAt(long timestamp) {
    return new Region(number, id, parents, startKey, endKey, pinned, start, timestamp, 0);
  }

  Region pin() {
    return new Region(number, id, parents, startKey, endKey, true, start, end, bytes());
  }

  /** Counts from 0 in its table, in the order of creation. */
  public int number() {
    return number;
  }

  public String id() {
    return id;
  }

  List<Integer> parents() {
    return parents;
  }

  public byte[] startKey() {
    return startKey;
  }

  /** Null for no bound. */
  public byte @Nullable [] endKey() {
    return endKey;
  }

  /**
   * Whether the user or salting made the boundary at its start, which then only the user removes.
   */
  public boolean isPinned() {
    return pinned;
  }

  /** Whether it has every key, and so for all its life is its table's only partition. */
  public boolean isWholeTable() {
    return startKey.length == 0 && endKey == null;
  }

  public long start() {
    return start;
  }

  /** {@link Long#MAX_VALUE} while it is open. */
  public long end() {
    return end;
  }

  /** About how large its rows are. It is only a reason to measure them. */
  public long bytes() {
    return bytes.get();
  }

  public void grow(long more) {
    bytes.addAndGet(more);
  }

  public boolean hasUnsavedSize() {
    return savedBytes != bytes();
  }

  public void save(int table, Batch batch) {
    savedBytes = bytes();
    ByteSink out = new ByteSink(64);
    out.putVarint(number);
    out.putVarint(parents.size());
    parents.forEach(out::putVarint);
    putKey(startKey, out);
    putKey(endKey == null ? new byte[0] : endKey, out);
    out.put(pinned ? 1 : 0);
    out.putVarint(start);
    out.putVarint(end);
    out.putVarint(savedBytes);
    batch.put(Family.META, Layout.meta(table, Layout.Section.PARTITION, number), out.toArray());
  }

  public void delete(int table, Batch batch) {
    batch.delete(Family.META, Layout.meta(table, Layout.Section.PARTITION, number));
  }

  static Region read(ByteCursor in) {
    int number = in.count();
    List<Integer> parents = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      parents.add(in.count());
    }
    byte[] startKey = in.bytes();
    byte[] endKey = in.bytes();
    boolean pinned = in.unsignedByte() == 1;
    long start = in.varint();
    return new Region(
        number,
        id(number, start),
        parents,
        startKey,
        endKey.length == 0 ? null : endKey,
        pinned,
        start,
        in.varint(),
        in.varint());
  }

  private static void putKey(byte[] key, ByteSink out) {
    out.putVarint(key.length);
    out.put(key);
  }
}
