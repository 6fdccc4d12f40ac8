package dev.braid.engine.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The keys of everything that is stored. Numbers are big-endian, so keys sort as they do.
 *
 * <pre>
 * META   table, section, rest                the records of a table, stream or view; 0 is the database
 * ROWS   table, salted key                   a row
 * LOG    table, timestamp, lsn               a block of events, named for its last
 * INDEX  table, partition, timestamp, lsn    that block has events of that partition
 * EXPIRY table, timestamp, key               the size of a row that expires then
 * DERIVED stream or view, key                a compacted stream's newest event, or a view's group
 * </pre>
 */
public final class Layout {
  /** What a record in {@link Family#META} is about. */
  public enum Section {
    CLOCK('c'),
    LAST_ID('n'),
    TABLE('t'),
    PARTITION('p'),
    STREAM('s'),
    VIEW('v'),
    REMOVED('r'),
    WINDOW('w'),
    LOSSES('l'),
    POSITION('o'),
    EVICTION('e'),
    HOLD('h'),
    RESTORE('b'),
    LAST_WRITE('j');

    private final char tag;

    Section(char tag) {
      this.tag = tag;
    }
  }

  /** The table id under which the database keeps its own records. */
  public static final int DATABASE = 0;

  /** The length of {@link #table}. */
  public static final int PREFIX = Integer.BYTES;

  private static final int POSITION = 2 * Long.BYTES;

  private Layout() {}

  /** What all of a table's keys start with, in every family. */
  public static byte[] table(int table) {
    return start(table, 0).array();
  }

  public static byte[] meta(int table, Section section) {
    return meta(table, section, new byte[0]);
  }

  public static byte[] meta(int table, Section section, int number) {
    return meta(table, section, ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
  }

  public static byte[] meta(int table, Section section, byte[] name) {
    return start(table, 1 + name.length).put((byte) section.tag).put(name).array();
  }

  /** The number that a record's key ends in. */
  public static int number(byte[] metaKey) {
    return ByteBuffer.wrap(metaKey).getInt(metaKey.length - Integer.BYTES);
  }

  public static byte[] row(int table, byte[] saltedKey) {
    return start(table, saltedKey.length).put(saltedKey).array();
  }

  /** The bound for rows before a key, or for all of the table's rows if that is null. */
  public static byte[] rowsBefore(int table, byte @Nullable [] saltedKey) {
    return saltedKey == null ? table(table + 1) : row(table, saltedKey);
  }

  public static byte[] saltedKey(byte[] rowKey) {
    return Arrays.copyOfRange(rowKey, PREFIX, rowKey.length);
  }

  public static byte[] block(int table, long timestamp, long lsn) {
    return start(table, POSITION).putLong(timestamp).putLong(lsn).array();
  }

  /** The entry that lists a block under a partition. */
  public static byte[] index(int partition, byte[] blockKey) {
    return ByteBuffer.allocate(blockKey.length + Integer.BYTES)
        .put(blockKey, 0, PREFIX)
        .putInt(partition)
        .put(blockKey, PREFIX, POSITION)
        .array();
  }

  /** The timestamp in the key of a block or of an index entry. */
  public static long timestamp(byte[] key) {
    return ByteBuffer.wrap(key).getLong(key.length - POSITION);
  }

  /** The lsn in the key of a block or of an index entry. */
  public static long lsn(byte[] key) {
    return ByteBuffer.wrap(key).getLong(key.length - Long.BYTES);
  }

  public static int indexedPartition(byte[] indexKey) {
    return ByteBuffer.wrap(indexKey).getInt(PREFIX);
  }

  public static byte[] expiry(int table, long timestamp, byte[] key) {
    return start(table, Long.BYTES + key.length).putLong(timestamp).put(key).array();
  }

  public static long expiry(byte[] expiryKey) {
    return ByteBuffer.wrap(expiryKey).getLong(PREFIX);
  }

  public static byte[] expiringKey(byte[] expiryKey) {
    return Arrays.copyOfRange(expiryKey, PREFIX + Long.BYTES, expiryKey.length);
  }

  private static ByteBuffer start(int table, int rest) {
    return ByteBuffer.allocate(PREFIX + rest).putInt(table);
  }
}
