package dev.braid.core.simulation;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Progress;
import dev.braid.core.reader.Positions;
import dev.braid.core.reader.ReadLimits;
import dev.braid.core.reader.Reading;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Transfers between the accounts of some tables, whose total stays zero, among splits and merges.
 */
public final class Bank {
  public final List<FakeTable> tables = new ArrayList<>();
  private final World world;
  private final IdentityHashMap<Position, List<PackedEvent>> owedFrom = new IdentityHashMap<>();

  public Bank(World world, boolean exact, int tableCount) {
    this.world = world;
    for (int i = 0; i < tableCount; i++) {
      tables.add(new FakeTable(world, "T" + i, exact, world.random.nextInt(1, 5)));
    }
  }

  /** Spreads transfers and changes of shape over the coming milliseconds. */
  public void schedule(long millis, int transfers, int reshapes) {
    for (int i = 0; i < transfers; i++) {
      world.within(millis, this::transfer);
    }
    for (int i = 0; i < reshapes; i++) {
      world.within(millis, () -> tables.get(world.random.nextInt(tables.size())).reshape());
    }
  }

  public void transfer() {
    owedFrom.clear();
    Hlc timestamp = world.nextTimestamp();
    long amount = world.random.nextLong(1, 100);
    // Low keys are hot, so that rows queue up.
    int from = world.random.nextInt(world.chance(0.5) ? 2 : FakeTable.KEYS);
    add(timestamp, from, -amount);
    add(timestamp, (from + world.random.nextInt(1, FakeTable.KEYS)) % FakeTable.KEYS, amount);
  }

  private void add(Hlc timestamp, int key, long amount) {
    FakeTable table = tables.get(world.random.nextInt(tables.size()));
    table.write(timestamp, key, table.rows.getOrDefault(key, 0L) + amount);
  }

  /** Tiny limits, so that pages end inside commits and lanes fill up. */
  public Reading reading(Hlc upTo) {
    int page = world.random.nextInt(1, 400);
    boolean watched = tables.get(0).isCommitOrdered() && world.chance(0.7);
    return new Reading(
        List.copyOf(tables),
        upTo,
        watched,
        new ReadLimits(page, 2L * page + 100, 8L * page + 1_000));
  }

  public Position start(Start start) {
    try {
      return Positions.resolve(start, List.copyOf(tables), Hlc.MAX, () -> Duration.ZERO);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** All that a reader from a position is owed, in commit order for each table. */
  public List<PackedEvent> owed(Position start) {
    return owedFrom.computeIfAbsent(start, this::findOwed);
  }

  private List<PackedEvent> findOwed(Position start) {
    List<PackedEvent> events = new ArrayList<>();
    for (int i = 0; i < tables.size(); i++) {
      Progress progress = start.parts().get(i).progress();
      if (progress.inSnapshot()) {
        events.addAll(tables.get(i).rowsAsOf(progress.start().timestamp()));
      }
      tables.get(i).log.stream()
          .filter(event -> !progress.start().covers(event.version(), event.lsn()))
          .forEach(events::add);
    }
    return events;
  }

  public FakeTable tableOf(ChangeEvent event) {
    return tables.get(event.table().charAt(1) - '0');
  }
}
