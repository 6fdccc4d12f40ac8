package dev.braid.engine.timeline;

import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.lineage.Restore;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.CatalogRecords;
import dev.braid.engine.catalog.Restores;
import dev.braid.engine.storage.Store;
import java.time.Clock;

/**
 * Turns a backup into a database with a history of its own. What its original did after the backup
 * is lost, but consumers may have seen it, so none of that may be taken for what happens next.
 */
public final class Fork {
  /**
   * The lsn goes on from the clock's microseconds, which no database outruns by writing, and which
   * stay below 2^53 until the year 2255.
   */
  private static final long LSNS_PER_MILLISECOND = 1000;

  private Fork() {}

  /** Does nothing unless the store is a backup that was never opened. It precedes its timeline. */
  public static void ifBackup(Store store, Clock clock) {
    if (!store.isBackup()) {
      return;
    }
    Marks last = Marks.load(store);
    Hlc now = new Hlc(Math.max(last.ceiling() + 1, Hlc.startOf(clock.millis()).value()));
    long lsn = Math.max(last.lsn() + 1, now.epochMilli() * LSNS_PER_MILLISECOND);
    Restore restore = new Restore(new Hlc(last.issued()), now);
    // Opening a backup to look at it must not send anything to its original's receivers.
    DeliveryStatus halt =
        new DeliveryStatus(
            DeliveryStatus.State.HALTED,
            "The database was restored from a backup of "
                + restore.backup().toInstant()
                + ", and the target may have later changes that it has lost. Mend the target, and resume.");
    store.write(
        batch -> {
          Restores.load(store).append(new Restores.Entry(restore, last.lsn(), lsn), batch);
          new Marks(now.value(), lsn, now.value()).save(batch);
          for (Capture stream : CatalogRecords.load(store).streams()) {
            if (stream.isDeliveredBy(DeliveryProvider.GROUP)) {
              CatalogRecords.save(stream.ended(halt), batch);
            }
          }
        });
    store.markRestored();
  }
}
