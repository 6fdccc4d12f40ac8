package dev.braid.engine.timeline;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;

/**
 * How far a database has counted, as each of its writes stores it.
 *
 * @param ceiling no timestamp that was issued or called resolved is later
 * @param issued every commit up to this is in the write or before it, and no later one is
 */
record Marks(long ceiling, long lsn, long issued) {
  private static final byte[] KEY = Layout.meta(Layout.DATABASE, Layout.Section.CLOCK);

  static Marks load(Store store) {
    byte[] record = store.get(Family.META, KEY);
    if (record == null) {
      return new Marks(0, 0, 0);
    }
    ByteCursor in = new ByteCursor(record, 0);
    long ceiling = in.varint();
    // Format 1 may have only two numbers.
    return new Marks(ceiling, in.varint(), in.position() < record.length ? in.varint() : ceiling);
  }

  void save(Batch batch) {
    ByteSink out = new ByteSink(30);
    out.putVarint(ceiling);
    out.putVarint(lsn);
    out.putVarint(issued);
    batch.put(Family.META, KEY, out.toArray());
  }
}
