package dev.braid.engine.changelog;

import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.partition.Regions;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.timeline.Step;
import dev.braid.engine.timeline.Timeline;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The oldest commits of a log, found without holding up writers, and then deleted in one short
 * write.
 */
public final class Sweep {
  private static final int MAX_DELETES = 2048;

  private final ChangeLog log;
  private final List<byte[]> blocks = new ArrayList<>();
  private final List<byte[]> indexEntries = new ArrayList<>();
  private final Map<Integer, Eviction> removed = new HashMap<>();
  private long newest;
  private long bytes;
  private long oldestLeft = Long.MAX_VALUE;

  /**
   * Finds a bounded number of whole commits up to a horizon. A log must have one sweep at a time.
   */
  public Sweep(Store store, Timeline timeline, Table table, ChangeLog log, Hlc horizon) {
    this.log = log;
    try (View view = store.view()) {
      Regions regions = timeline.catalog().current(table).regions();
      Entries entries = log.blocksAfter(view, log.retainedAfter(Cursor.after(Hlc.MIN)), Hlc.MAX);
      for (boolean more = entries.first(); more; more = entries.next()) {
        long timestamp = Layout.timestamp(entries.key());
        if (timestamp > horizon.value()
            || (timestamp != newest && blocks.size() + indexEntries.size() >= MAX_DELETES)) {
          oldestLeft = timestamp;
          break;
        }
        add(entries.key(), new Block(entries), regions);
      }
    }
  }

  private void add(byte[] key, Block block, Regions regions) {
    blocks.add(key);
    newest = block.timestamp;
    bytes += block.bytes.length;
    Hlc timestamp = new Hlc(newest);
    BitSet partitions = new BitSet();
    while (block.next()) {
      removed.merge(block.partition, new Eviction(timestamp, block.lsn, 1), Eviction::then);
      partitions.set(block.partition);
    }
    partitions.stream()
        .filter(number -> !regions.get(number).isWholeTable())
        .forEach(number -> indexEntries.add(Layout.index(number, key)));
  }

  public boolean isEmpty() {
    return blocks.isEmpty();
  }

  /** The timestamp of the newest commit found. */
  public long newest() {
    return newest;
  }

  /** The timestamp of the first commit that stays, or {@link Long#MAX_VALUE} if there was none. */
  public long oldestLeft() {
    return oldestLeft;
  }

  public long bytes() {
    return bytes;
  }

  public void delete(Step step) {
    blocks.forEach(key -> step.batch().delete(Family.LOG, key));
    indexEntries.forEach(key -> step.batch().delete(Family.INDEX, key));
    log.evict(removed, step);
  }
}
