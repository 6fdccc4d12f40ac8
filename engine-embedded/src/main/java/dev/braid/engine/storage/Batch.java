package dev.braid.engine.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The contents of one atomic write. It is valid only inside {@link Store#write}, and keeps the
 * arrays that it is given, which must not change afterwards.
 */
public final class Batch {
  /**
   * A batch hands on its edits in pieces of about this size, so that the heap need not hold all.
   */
  static final int PIECE_BYTES = 512 << 10;

  private static final int EDIT_OVERHEAD = 64;

  private final Consumer<List<Edit>> overflow;
  private final List<Edit> piece = new ArrayList<>();
  private int bytes;
  private boolean empty = true;

  Batch(Consumer<List<Edit>> overflow) {
    this.overflow = overflow;
  }

  public void put(Family family, byte[] key, byte[] value) {
    change(new Edit(Edit.Kind.PUT, family, key, value));
  }

  public void delete(Family family, byte[] key) {
    change(new Edit(Edit.Kind.DELETE, family, key, Edit.NOTHING));
  }

  public void deletePrefix(Family family, byte[] prefix) {
    change(new Edit(Edit.Kind.DELETE_PREFIX, family, prefix, Edit.NOTHING));
  }

  /** Runs some edits. If they throw, the batch is as it was before them. */
  public void allOrNothing(Runnable edits) {
    boolean wasEmpty = empty;
    piece.add(Edit.marker(Edit.Kind.SAVE));
    try {
      edits.run();
    } catch (RuntimeException e) {
      piece.add(Edit.marker(Edit.Kind.ROLL_BACK));
      empty = wasEmpty;
      throw e;
    }
  }

  public boolean isEmpty() {
    return empty;
  }

  /** The edits that have not been handed on. */
  List<Edit> rest() {
    return piece;
  }

  private void change(Edit edit) {
    if (bytes >= PIECE_BYTES) {
      overflow.accept(piece);
      piece.clear();
      bytes = 0;
    }
    piece.add(edit);
    bytes += EDIT_OVERHEAD + edit.key().length + edit.value().length;
    empty = false;
  }
}
