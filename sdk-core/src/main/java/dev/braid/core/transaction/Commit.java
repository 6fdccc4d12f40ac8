package dev.braid.core.transaction;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Origin;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.time.Hlc;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one timestamp, in order of their lsn and with no repeats. Immutable once released.
 */
public final class Commit implements Iterable<ChangeEvent> {
  /** Rows with no lsn are told apart by their id, which takes longer. */
  private static final Comparator<PackedEvent> ORDER =
      (left, right) ->
          left.lsn() != 0 || right.lsn() != 0
              ? Long.compare(left.lsn(), right.lsn())
              : left.id().compareTo(right.id());

  private final Hlc timestamp;
  private final boolean snapshotRepeats;
  private List<PackedEvent> rows = new ArrayList<>();
  private @Nullable PackedEvent last;
  private @Nullable SpillFile file;
  private long weight;
  private long spilledWeight;
  private long rowsAdded;

  /** Whether each row so far came after the one before, so that none repeats. */
  private boolean rising = true;

  Commit(Hlc timestamp, boolean snapshotRepeats) {
    this.snapshotRepeats = snapshotRepeats;
    this.timestamp = timestamp;
  }

  public Hlc timestamp() {
    return timestamp;
  }

  /** The bytes of heap that it takes. */
  long weight() {
    return weight;
  }

  /** The bytes that it takes on the heap and on disk. */
  public long totalWeight() {
    return weight + spilledWeight;
  }

  /** The number of rows, if none was repeated. */
  public long rowsAdded() {
    return rowsAdded;
  }

  void add(PackedEvent row) {
    // A source gives each row of a snapshot once, and its own order is the useful one.
    boolean once = row.origin() == Origin.SNAPSHOT && !snapshotRepeats;
    rising = rising && (last == null || once || ORDER.compare(last, row) < 0);
    last = row;
    rows.add(row);
    rowsAdded++;
    weight += row.weight();
  }

  void spill() {
    seal();
    if (file == null) {
      file = new SpillFile(timestamp);
    }
    file.append(rows, rising);
    rows = new ArrayList<>();
    spilledWeight += weight;
    weight = 0;
  }

  void seal() {
    if (!rising) {
      rows.sort(ORDER);
    }
  }

  /** It names no values, which must stay out of logs. */
  @Override
  public String toString() {
    return "the changes at " + timestamp;
  }

  @Override
  public Iterator<ChangeEvent> iterator() {
    List<Iterator<PackedEvent>> runs = file == null ? new ArrayList<>(1) : file.runs();
    runs.add(rows.iterator());
    if (rising) {
      return Iterators.unmodifiableIterator(
          runs.size() == 1 ? runs.get(0) : Iterators.concat(runs.iterator()));
    }
    PeekingIterator<PackedEvent> merged =
        Iterators.peekingIterator(Iterators.mergeSorted(runs, ORDER));
    return new AbstractIterator<>() {
      @Override
      protected @Nullable ChangeEvent computeNext() {
        if (!merged.hasNext()) {
          return endOfData();
        }
        PackedEvent row = merged.next();
        while (merged.hasNext() && ORDER.compare(row, merged.peek()) == 0) {
          merged.next();
        }
        return row;
      }
    };
  }
}
