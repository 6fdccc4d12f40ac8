package dev.braid.core.group.intake;

import static java.util.Objects.requireNonNull;

import dev.braid.core.Position;
import dev.braid.core.group.Unit;
import dev.braid.core.group.Use;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.lineage.Topology;
import dev.braid.core.machine.Outbox;
import dev.braid.core.reader.Reader;
import dev.braid.core.reader.Reading;
import dev.braid.core.reader.Share;
import dev.braid.core.reader.Slot;
import dev.braid.core.source.Page;
import dev.braid.core.time.Hlc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** A lease on each ready partition, whose events are the work. */
final class PartitionIntake<T> implements Intake<T> {
  private final Reading reading;

  private final List<Reader> readers = new ArrayList<>();

  /** For each stream, the last topology in which nothing was found that could start. */
  private final Map<Integer, Topology> walked = new HashMap<>();

  private final Map<Slot, Consumer<Slice<T>>> backlogs = new HashMap<>();

  /** Calls {@code onChange} when {@link #advance} may have a new answer. */
  PartitionIntake(
      Reading reading, Function<Share, Slice<T>> slicer, LongSupplier clock, Runnable onChange) {
    this.reading = reading;

    Reader.Listener listener =
        new Reader.Listener() {
          @Override
          public void onPage(Page page, List<Share> shares, boolean anyDrained) {
            shares.forEach(
                share -> requireNonNull(backlogs.get(share.slot())).accept(slicer.apply(share)));
            if (anyDrained) {
              onChange.run();
            }
          }

          @Override
          public void onLineage() {
            onChange.run();
          }
        };
    reading.feeds().forEach(feed -> readers.add(new Reader(feed, reading, false, clock, listener)));
  }

  @Override
  public Use use() {
    return Use.EVENTS;
  }

  @Override
  public List<Unit> units(Position position) {
    List<Unit> units = new ArrayList<>();
    for (int stream = 0; stream < readers.size(); stream++) {
      for (Map.Entry<String, Cursor> entry : progress(position, stream).cursors().entrySet()) {
        if (entry.getValue().phase() != Cursor.Phase.ENDED) {
          units.add(new Unit(stream, entry.getKey()));
        }
      }
    }
    return units;
  }

  @Override
  public boolean isLingering(Unit unit, Position position) {
    Cursor cursor = progress(position, unit.stream()).cursors().get(unit.partition());
    return cursor != null && cursor.isDrained();
  }

  @Override
  public Position advance(Position position, Map<Unit, Cursor> checkpoints) {
    List<Position.Part> parts = new ArrayList<>();
    for (int stream = 0; stream < readers.size(); stream++) {
      int index = stream;
      Progress moved = progress(position, stream).with(id -> checkpoints.get(new Unit(index, id)));
      parts.add(position.parts().get(stream).with(advance(stream, moved)));
    }
    return new Position(parts);
  }

  @SuppressWarnings("ReferenceEquality") // A feed keeps its topology until that changes.
  private Progress advance(int stream, Progress progress) {
    // An exact lineage grows only below the front, so one walk does for all its versions.
    boolean walkedForGood = reading.isCommitOrdered() && walked.containsKey(stream);
    if (walkedForGood && progress.isSteady()) {
      return progress;
    }
    Topology topology = readers.get(stream).topologyFor(progress);
    if (topology == null) {
      return progress;
    }
    if (walkedForGood || walked.get(stream) == topology) {
      return progress.advanceFront(topology, reading.isCommitOrdered());
    }
    Progress next = progress.advance(topology, reading.isCommitOrdered());
    if (!next.inSnapshot() && next.cursors().keySet().equals(progress.cursors().keySet())) {
      walked.put(stream, topology);
    }
    return next;
  }

  @Override
  public boolean hasReadAll() {
    return readers.stream().allMatch(reader -> reader.behind().compareTo(reading.upTo()) >= 0);
  }

  @Override
  public boolean hasReached(Position position, Hlc timestamp) {
    for (int stream = 0; stream < readers.size(); stream++) {
      Progress progress = progress(position, stream);
      Topology topology = readers.get(stream).topologyFor(progress);
      if (topology == null
          || progress.inSnapshot()
          || progress.resolved(topology).compareTo(timestamp) < 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean mayOweLateEvents() {
    return readers.stream().anyMatch(Reader::mayOweLateEvents);
  }

  @Override
  public Supply open(Unit unit, Position position, Consumer<Slice<T>> backlog) {
    Reader reader = readers.get(unit.stream());
    Slot first =
        reader.open(
            unit.partition(),
            requireNonNull(progress(position, unit.stream()).cursors().get(unit.partition())),
            false);
    backlogs.put(first, backlog);
    return new Supply() {
      private Slot slot = first;

      @Override
      public Cursor cursor() {
        return slot.cursor();
      }

      @Override
      public boolean isCaughtUp() {
        return slot.isCaughtUp();
      }

      @Override
      public void pause() {
        slot.close();
        backlogs.remove(slot);
      }

      @Override
      public void resume(Cursor after) {
        slot = reader.open(unit.partition(), after, true);
        backlogs.put(slot, backlog);
      }
    };
  }

  @Override
  public void poll(Outbox outbox, boolean starved) {
    for (Reader reader : readers) {
      if (starved) {
        reader.setApartStuck();
      }
      reader.poll(outbox, null);
    }
  }

  @Override
  public void setIdleInterval(long nanos) {
    for (Reader reader : readers) {
      reader.setIdleInterval(nanos);
    }
  }

  @Override
  public void wake() {
    readers.forEach(Reader::wake);
  }

  private static Progress progress(Position position, int stream) {
    return position.parts().get(stream).progress();
  }
}
