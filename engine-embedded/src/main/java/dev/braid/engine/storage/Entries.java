package dev.braid.engine.storage;

import static com.google.common.base.Preconditions.checkState;

import org.rocksdb.RocksIterator;

/** A position in a range of a {@link View}. Each move tells whether it stands on an entry. */
public final class Entries {
  private static final byte[] NOWHERE = {};

  private final View view;
  private final RocksIterator iterator;
  private byte[] key = NOWHERE;

  Entries(View view, RocksIterator iterator) {
    this.view = view;
    this.iterator = iterator;
  }

  public boolean first() {
    return move(iterator::seekToFirst);
  }

  public boolean last() {
    return move(iterator::seekToLast);
  }

  public boolean next() {
    return isOnEntry() && move(iterator::next);
  }

  public boolean previous() {
    return isOnEntry() && move(iterator::prev);
  }

  public boolean atOrAfter(byte[] target) {
    return move(() -> iterator.seek(target));
  }

  public boolean atOrBefore(byte[] target) {
    return move(() -> iterator.seekForPrev(target));
  }

  private boolean move(Runnable move) {
    key = NOWHERE;
    key =
        view.guarded(
            () -> {
              move.run();
              if (iterator.isValid()) {
                return iterator.key();
              }
              iterator.status();
              return NOWHERE;
            });
    return isOnEntry();
  }

  /** No stored key is empty. */
  private boolean isOnEntry() {
    return key.length > 0;
  }

  public byte[] key() {
    return key;
  }

  public byte[] value() {
    checkState(isOnEntry());
    return view.guarded(iterator::value);
  }
}
