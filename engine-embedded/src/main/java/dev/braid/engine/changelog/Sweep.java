package dev.braid.engine.changelog;

import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.partition.Regions;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The oldest commits of a log, found without holding up writers, and then deleted in one short
 * write.
 */
public final class Sweep {
  private static final int MAX_DELETES = 2048;

  private final ChangeLog log;
  private final List<byte[]> blocks = new ArrayList<>();
  private final List<byte[]> indexEntries = new ArrayList<>();
  private long newest;
  private long bytes;

  /**
   * Finds a bounded number of whole commits up to a horizon. A log must have one sweep at a time.
   *
   * @param table as of the horizon or later
   */
  public Sweep(Store store, Table table, ChangeLog log, Hlc horizon) {
    this.log = log;
    try (View view = store.view()) {
      Entries entries = ChangeLog.blocksAfter(view, table.id(), log.removed(), horizon);
      for (boolean more = entries.first();
          more
              && (Layout.timestamp(entries.key()) == newest
                  || blocks.size() + indexEntries.size() < MAX_DELETES);
          more = entries.next()) {
        add(entries.key(), new Block(entries), table.regions());
      }
    }
  }

  private void add(byte[] key, Block block, Regions regions) {
    blocks.add(key);
    newest = block.timestamp;
    bytes += block.bytes.length;
    BitSet partitions = new BitSet();
    while (block.next()) {
      partitions.set(block.partition);
    }
    partitions.stream()
        .filter(number -> !regions.get(number).isWholeTable())
        .forEach(number -> indexEntries.add(Layout.index(number, key)));
  }

  public boolean isEmpty() {
    return blocks.isEmpty();
  }

  public long bytes() {
    return bytes;
  }

  public void delete(Step step) {
    blocks.forEach(key -> step.batch().delete(Family.LOG, key));
    indexEntries.forEach(key -> step.batch().delete(Family.INDEX, key));
    log.removeUpTo(Cursor.at(new Hlc(newest), Layout.lsn(blocks.get(blocks.size() - 1))), step);
  }
}
