package dev.braid.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.Env;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.ReadOptions;
import org.rocksdb.ReadTier;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksMemEnv;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteOptions;

/** RocksDB's options, which are native objects that must outlive the database. */
final class Tuning implements Closeable {
  private static final long MB = 1 << 20;

  private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
  private final boolean inMemory;

  Tuning(boolean inMemory) {
    NativeLibrary.load();
    this.inMemory = inMemory;
  }

  DBOptions database(boolean create) {
    DBOptions options =
        own(new DBOptions())
            .setAtomicFlush(!inMemory)
            .setCreateIfMissing(create)
            .setCreateMissingColumnFamilies(create)
            // Format 1 has RocksDB's own log. The default stops at damage in the middle of it, and
            // drops the commits after that in silence.
            .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
            .setMaxManifestFileSize(8 * MB)
            // Commits are grouped before they get here.
            .setAllowConcurrentMemtableWrite(false)
            .setMaxOpenFiles(512)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setKeepLogFileNum(2)
            .setStatsDumpPeriodSec(0)
            .setAvoidFlushDuringShutdown(true);
    return inMemory ? options.setEnv(own(new RocksMemEnv(Env.getDefault()))) : options;
  }

  /** In the order of {@link Family}. */
  List<ColumnFamilyDescriptor> families() {
    Cache cache = own(new LRUCache(64 * MB, 4));

    // Its files seldom overlap, so compaction moves them down without rewriting them.
    ColumnFamilyOptions log =
        family(32 * MB, new BlockBasedTableConfig().setNoBlockCache(true).setBlockSize(32 << 10))
            .setCompressionType(CompressionType.NO_COMPRESSION);
    return List.of(
        new ColumnFamilyDescriptor(
            RocksDB.DEFAULT_COLUMN_FAMILY,
            family(4 * MB, new BlockBasedTableConfig().setBlockCache(cache))),
        new ColumnFamilyDescriptor("rows".getBytes(UTF_8), lookedUp(cache)),
        new ColumnFamilyDescriptor("log".getBytes(UTF_8), log),
        new ColumnFamilyDescriptor(
            "index".getBytes(UTF_8),
            family(8 * MB, new BlockBasedTableConfig().setBlockCache(cache))),
        new ColumnFamilyDescriptor(
            "expiry".getBytes(UTF_8),
            family(8 * MB, new BlockBasedTableConfig().setBlockCache(cache))),
        new ColumnFamilyDescriptor("derived".getBytes(UTF_8), lookedUp(cache)));
  }

  /** For a family that is read by whole keys. */
  private ColumnFamilyOptions lookedUp(Cache cache) {
    return family(
            32 * MB,
            new BlockBasedTableConfig()
                .setBlockCache(cache)
                .setFilterPolicy(own(new BloomFilter(10))))
        .setMemtablePrefixBloomSizeRatio(0.02)
        .setMemtableWholeKeyFiltering(true);
  }

  private ColumnFamilyOptions family(long writeBuffer, BlockBasedTableConfig table) {
    return own(new ColumnFamilyOptions())
        .setWriteBufferSize(writeBuffer)
        .setArenaBlockSize(256 << 10)
        .setMaxWriteBufferNumber(3)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setTableFormatConfig(table);
  }

  WriteOptions writes() {
    return own(new WriteOptions()).setDisableWAL(true);
  }

  /** It passes over what is only in memory. */
  ReadOptions filesOnly() {
    return own(new ReadOptions()).setReadTier(ReadTier.PERSISTED_TIER);
  }

  CompactRangeOptions compactions() {
    return own(new CompactRangeOptions()).setExclusiveManualCompaction(false);
  }

  private <T extends AbstractNativeReference> T own(T object) {
    owned.push(object);
    return object;
  }

  @Override
  public void close() {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }
}
