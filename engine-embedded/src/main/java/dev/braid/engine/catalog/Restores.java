package dev.braid.engine.catalog;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Restore;
import dev.braid.core.time.Hlc;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The times that a database has gone on from a backup, oldest first. */
public record Restores(List<Entry> entries) {
  /**
   * One of them. The lsns between its two may have been given out after the backup, to events that
   * are lost, and so are never used.
   */
  public record Entry(Restore restore, long backupLsn, long restoredLsn) {}

  public static Restores load(Store store) {
    List<Entry> entries = new ArrayList<>();
    store.readRecords(
        Layout.meta(Layout.DATABASE, Layout.Section.RESTORE),
        in ->
            entries.add(
                new Entry(
                    new Restore(new Hlc(in.varint()), new Hlc(in.varint())),
                    in.varint(),
                    in.varint())));
    return new Restores(List.copyOf(entries));
  }

  /** Stores one more. */
  public void append(Entry entry, Batch batch) {
    ByteSink out = new ByteSink(40);
    out.putVarint(entry.restore.backup().value());
    out.putVarint(entry.restore.restored().value());
    out.putVarint(entry.backupLsn);
    out.putVarint(entry.restoredLsn);
    batch.put(
        Family.META,
        Layout.meta(Layout.DATABASE, Layout.Section.RESTORE, entries.size()),
        out.toArray());
  }

  /** What they add to the identity of every capture. */
  public String suffix() {
    return entries.stream().map(Entry::restore).map(Restore::suffix).collect(Collectors.joining());
  }

  /** Refuses the lsn of an event that a restore has lost. */
  public void requireKept(long lsn) {
    for (Entry entry : entries) {
      if (lsn > entry.backupLsn && lsn < entry.restoredLsn) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "There is no lsn "
                + lsn
                + " any more: the database was restored from a backup that ends at lsn "
                + entry.backupLsn
                + ". Undo or rebuild what was made of later events, and go on from that one.");
      }
    }
  }
}
