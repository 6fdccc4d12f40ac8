package dev.braid.core.sql.phoenix.bookmark;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * All that another process needs to go on reading a partition: the state of a cursor.
 *
 * @param head how far the events have been read in order
 * @param lastOpen where the head was when the partition was last seen open, or else where it began.
 *     Every event of a descendant up to this time is delivered or not wanted.
 * @param rereading null unless a range behind the head is being read again, for its stragglers
 */
public record Bookmark(Mark head, long lastOpen, Ledger ledger, @Nullable Rereading rereading) {
  /**
   * A second pass over a range. The ledger has forgotten what the pass has yet to come by.
   *
   * @param expiriesOnly whether the stragglers are known to be expired rows
   * @param round makes the cursor after each page differ from the one before
   */
  public record Rereading(Mark at, long to, boolean expiriesOnly, int round) {
    public Rereading next(Mark from) {
      return new Rereading(from, to, expiriesOnly, round + 1);
    }
  }

  public static Bookmark of(Cursor cursor) {
    if (cursor.state().isEmpty()) {
      long start = Math.max(0, cursor.resolved().epochMilli());
      return new Bookmark(Mark.after(start), start, Ledger.EMPTY, null);
    }
    return StateText.read(
        cursor.state(),
        in ->
            new Bookmark(
                Mark.read(in),
                in.varint(),
                Ledger.read(in),
                in.unsignedByte() == 0
                    ? null
                    : new Rereading(
                        Mark.read(in), in.varint(), in.unsignedByte() != 0, in.count())));
  }

  public Bookmark with(Ledger changed, @Nullable Rereading pass) {
    return new Bookmark(head, lastOpen, changed, pass);
  }

  /** This state, at the same point and phase as another cursor. */
  public Cursor in(Cursor point) {
    return new Cursor(
        point.timestamp(), point.sequence(), point.phase(), StateText.write(this::write));
  }

  private void write(ByteSink out) {
    head.write(out);
    out.putVarint(lastOpen);
    ledger.write(out);
    out.put(rereading == null ? 0 : 1);
    if (rereading != null) {
      rereading.at().write(out);
      out.putVarint(rereading.to());
      out.put(rereading.expiriesOnly() ? 1 : 0);
      out.putVarint(rereading.round());
    }
  }
}
