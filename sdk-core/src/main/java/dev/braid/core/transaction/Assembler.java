package dev.braid.core.transaction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Origin;
import dev.braid.core.Position;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.time.Hlc;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Takes rows in any order and with repeats, and gives each timestamp's rows once, in timestamp
 * order, when the resolved timestamp has reached them. Not thread-safe.
 */
public final class Assembler {
  private static final long DEFAULT_BUDGET = 16L * 1024 * 1024;

  private final long budget;
  private final boolean snapshotRepeats;
  private final NavigableMap<Long, Commit> pending = new TreeMap<>();
  private long bytes;
  private long released = Long.MIN_VALUE;

  public Assembler() {
    this(DEFAULT_BUDGET);
  }

  /** Rows past a budget of bytes go to disk. */
  public Assembler(long budget) {
    this(budget, false);
  }

  private Assembler(long budget, boolean snapshotRepeats) {
    this.budget = budget;
    this.snapshotRepeats = snapshotRepeats;
  }

  /** For rows that have been through a broker, where those of a snapshot can repeat too. */
  public static Assembler ofRedeliveries() {
    return new Assembler(DEFAULT_BUDGET, true);
  }

  /** Adds rows. Those of a timestamp that has been released are repeats, and are dropped. */
  public void add(List<? extends ChangeEvent> events) {
    Commit commit = null;
    for (ChangeEvent event : events) {
      if (event.version() <= released) {
        continue;
      }
      if (commit == null || commit.timestamp().value() != event.version()) {
        commit =
            pending.computeIfAbsent(
                event.version(), timestamp -> new Commit(new Hlc(timestamp), snapshotRepeats));
      }
      PackedEvent packed = (PackedEvent) event;
      commit.add(packed);
      bytes += packed.weight();
    }
    if (bytes > budget) {
      spill();
    }
  }

  /** Removes and returns the commits at or before a resolved timestamp, oldest first. */
  public List<Commit> release(Hlc resolved) {
    released = Math.max(released, resolved.value());
    List<Commit> complete = new ArrayList<>();
    while (!pending.isEmpty() && pending.firstKey() <= released) {
      Commit commit = pending.pollFirstEntry().getValue();
      bytes -= commit.weight();
      commit.seal();
      complete.add(commit);
    }
    return complete;
  }

  /**
   * Adds a batch from a reader, and returns the events that can now go out in timestamp order. Late
   * events and a snapshot's rows have nothing to wait for, and pass straight through.
   */
  public Iterable<ChangeEvent> order(ChangeBatch batch) {
    Map<Boolean, List<ChangeEvent>> passing =
        batch.events().stream()
            .collect(
                Collectors.partitioningBy(
                    event -> event.version() <= released || event.origin() == Origin.SNAPSHOT));
    add(requireNonNull(passing.get(false)));
    return Iterables.concat(
        requireNonNull(passing.get(true)), Iterables.concat(release(batch.resolved())));
  }

  /** Adds a batch from a reader, and returns the transactions that are now whole. */
  public List<WholeTransaction> transactions(ChangeBatch batch, Position start) {
    add(batch.events());
    return release(batch.resolved()).stream()
        .map(commit -> new WholeTransaction(commit, start))
        .toList();
  }

  /** Small commits stay: the reader bounds them, by holding back the partitions that are ahead. */
  private void spill() {
    for (Commit commit : pending.values()) {
      if (commit.weight() > budget / 16) {
        bytes -= commit.weight();
        commit.spill();
      }
    }
  }
}
