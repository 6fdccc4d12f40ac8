package dev.braid.core.lineage;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.time.Hlc;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How far a reader has come through one stream's partitions.
 *
 * <p>Only the partitions at the front of the lineage have a cursor. Their ancestors are finished
 * and all others are still to come, so the size does not grow with the stream's age.
 *
 * @param start nothing at or before this is wanted from any partition
 */
public record Progress(Cursor start, Map<String, Cursor> cursors) {
  public Progress {
    cursors = ImmutableMap.copyOf(cursors);
  }

  public static Progress from(Cursor start) {
    return new Progress(start, Map.of());
  }

  /** The rows as of a timestamp, and then the changes after it. */
  public static Progress snapshot(Hlc asOf) {
    return new Progress(Cursor.after(asOf), Map.of(Partition.SNAPSHOT, Cursor.after(asOf)));
  }

  public boolean inSnapshot() {
    Cursor snapshot = cursors.get(Partition.SNAPSHOT);
    return snapshot != null && !snapshot.isDrained();
  }

  /** This progress with some of its cursors moved. */
  public Progress with(Map<String, Cursor> moved) {
    Cursor whole = moved.get(Partition.ALL);
    return whole != null ? from(whole) : with(moved::get);
  }

  /** This progress with the cursors that a function has for its partitions. */
  public Progress with(Function<String, @Nullable Cursor> moved) {
    ImmutableMap.Builder<String, Cursor> next =
        ImmutableMap.builderWithExpectedSize(cursors.size());
    cursors.forEach(
        (partition, cursor) ->
            next.put(partition, requireNonNullElse(moved.apply(partition), cursor)));
    return new Progress(start, next.buildOrThrow());
  }

  /** Whether the other has cursors for the same partitions, in the same order and phases. */
  public boolean hasFrontOf(Progress other) {
    if (cursors.size() != other.cursors.size()) {
      return false;
    }
    Iterator<Map.Entry<String, Cursor>> others = other.cursors.entrySet().iterator();
    for (Map.Entry<String, Cursor> one : cursors.entrySet()) {
      Map.Entry<String, Cursor> two = others.next();
      if (!one.getKey().equals(two.getKey()) || one.getValue().phase() != two.getValue().phase()) {
        return false;
      }
    }
    return true;
  }

  /** Whether it has cursors of real partitions, none of which has a reason to hand over. */
  public boolean isSteady() {
    for (Cursor cursor : cursors.values()) {
      if (cursor.isDrained()) {
        return false;
      }
    }
    return hasBegun();
  }

  private boolean hasBegun() {
    return !cursors.isEmpty() && !cursors.containsKey(Partition.SNAPSHOT);
  }

  /** A point that no unread event lies behind. */
  public Cursor low() {
    return cursors.values().stream().min(Comparator.naturalOrder()).orElse(start);
  }

  /** The newest timestamp up to which everything is read, late events apart. */
  public Hlc resolved(Topology topology) {
    if (inSnapshot()) {
      return new Hlc(start.timestamp().value() - 1);
    }
    return cursors.entrySet().stream()
        .filter(entry -> !entry.getValue().isDrained() || !topology.hasAllChildren(entry.getKey()))
        .map(entry -> entry.getValue().resolved())
        .min(Comparator.naturalOrder())
        .orElse(start.resolved());
  }

  /**
   * Gives a cursor to each partition whose parents are all drained, and forgets those that have
   * handed over to their children.
   *
   * @param topology no older than the cursors: one that it does not list has really vanished
   * @param exact whether a partition's events lie inside its lifetime
   */
  public Progress advance(Topology topology, boolean exact) {
    return inSnapshot()
        ? this
        : new Progress(start, new Handover(this, topology, exact, true).run());
  }

  /**
   * As {@link #advance}, after that has found nothing to do in the same topology, or in an earlier
   * one if it is exact. Only a drained partition can then change anything, and an exact lineage
   * need not be walked for it.
   */
  public Progress advanceFront(Topology topology, boolean exact) {
    if (isSteady()) {
      return this;
    }
    return hasBegun() && exact && isListedBy(topology) && !mayPassOverChildren(topology)
        ? new Progress(start, new Handover(this, topology, true, false).run())
        : advance(topology, exact);
  }

  /** The children of a partition that the source has forgotten are found only by a walk. */
  private boolean isListedBy(Topology topology) {
    return cursors.keySet().stream().allMatch(id -> topology.find(id) != null);
  }

  /** Before a start in the future, a partition's children may have come and gone unread. */
  private boolean mayPassOverChildren(Topology topology) {
    return cursors.entrySet().stream()
        .filter(entry -> entry.getValue().isDrained())
        .flatMap(entry -> topology.children(entry.getKey()).stream())
        .anyMatch(child -> child.isOverBy(start));
  }

  public void write(ByteSink out) {
    start.write(out);
    out.putVarint(cursors.size());
    Cursor previous = start;
    for (Map.Entry<String, Cursor> entry : cursors.entrySet()) {
      out.putText(entry.getKey());
      // Partitions that are read together share a cursor.
      boolean repeated = Objects.equals(entry.getValue(), previous);
      out.put(repeated ? 1 : 0);
      previous = entry.getValue();
      if (!repeated) {
        previous.write(out);
      }
    }
  }

  public static Progress read(ByteCursor in) {
    Cursor start = Cursor.read(in);
    Map<String, Cursor> cursors = new LinkedHashMap<>();
    Cursor previous = start;
    for (int left = in.count(); left > 0; left--) {
      String partition = in.text();
      previous = in.unsignedByte() == 1 ? previous : Cursor.read(in);
      cursors.put(partition, previous);
    }
    return new Progress(start, cursors);
  }
}
