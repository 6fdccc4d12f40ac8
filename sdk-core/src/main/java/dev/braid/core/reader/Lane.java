package dev.braid.core.reader;

import static java.util.Objects.requireNonNull;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Partitions that one read serves, so that the cost of reading does not grow with their number. A
 * source that has no commit order gets one partition to a lane.
 */
final class Lane {
  final Map<String, Slot> slots = new LinkedHashMap<>();
  Cursor cursor;
  long unfinishedBytes;
  boolean inFlight;
  boolean caughtUp;

  /** Kept apart until it has caught up, so that it holds no other partition back. */
  boolean apart;

  long answeredAt;
  long wakesSeen;

  /** The wakes seen by the last read that caught up. */
  long wakesAnswered;

  private @Nullable Map<String, Partition> partitions;
  private List<Partition> closed = List.of();

  Lane(Slot slot, boolean apart) {
    this.cursor = slot.floor;
    this.apart = apart;
    add(slot);
  }

  /** Goes back to the slot's cursor if that is older. The other slots' floors hide the repeats. */
  void add(Slot slot) {
    slot.close();
    if (slot.floor.compareTo(cursor) < 0) {
      slots.values().forEach(other -> other.floor = other.cursor());
      cursor = slot.floor;
    }
    slots.put(slot.id, slot);
    slot.lane = this;
    unfinishedBytes += slot.unfinishedBytes;
    caughtUp = false;
    forgetPartitions();
  }

  void remove(Slot slot) {
    slot.floor = slot.cursor();
    slots.remove(slot.id);
    slot.lane = null;
    unfinishedBytes -= slot.unfinishedBytes;
    forgetPartitions();
  }

  void forgetPartitions() {
    partitions = null;
  }

  /** The partitions to ask for, or null while the topology does not tell of them all. */
  @Nullable Map<String, Partition> partitions(LineageWatch lineage) {
    if (partitions == null) {
      Map<String, Partition> found = new LinkedHashMap<>();
      for (String id : slots.keySet()) {
        Partition partition = lineage.partition(id);
        if (partition != null) {
          found.put(id, partition);
        }
      }
      closed = found.values().stream().filter(Partition::isClosed).toList();
      partitions = found.size() == slots.size() ? Collections.unmodifiableMap(found) : null;
    }
    return partitions;
  }

  /** Ends the partitions whose whole lifetime has been read, and says whether there were any. */
  boolean endFinished(LineageWatch lineage) {
    partitions(lineage);
    boolean any = false;
    for (Partition partition : closed) {
      Slot slot = requireNonNull(slots.get(partition.id()));
      if (partition.isOverBy(slot.cursor())) {
        remove(slot);
        slot.floor = slot.floor.ended();
        any = true;
      }
    }
    return any;
  }

  /** Sorts a page's events by partition, and drops those that are not wanted any more. */
  List<Share> divide(Read read, Page page) {
    if (page.events().isEmpty() || slots.isEmpty()) {
      return List.of();
    }
    if (read.partitions().size() == 1) {
      Slot only = slots.values().iterator().next();
      if (only.floor.compareTo(read.after()) <= 0 || page.cursors() != null) {
        return List.of(new Share(only, page.events(), read.after(), page.cursors()));
      }
    }
    Map<Slot, List<PackedEvent>> events = new LinkedHashMap<>();
    for (PackedEvent event : page.events()) {
      Slot slot = slots.get(event.partitionId());
      if (slot != null && !slot.floor.covers(event.version(), event.lsn())) {
        // A partition that is stuck must not hold the other partitions' bytes.
        events.computeIfAbsent(slot, unused -> new ArrayList<>()).add(event.detach());
      }
    }
    return events.entrySet().stream()
        .map(entry -> new Share(entry.getKey(), entry.getValue(), read.after(), null))
        .toList();
  }
}
