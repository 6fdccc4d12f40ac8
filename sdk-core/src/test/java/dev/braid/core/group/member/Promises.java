package dev.braid.core.group.member;

import static dev.braid.core.simulation.Seeds.check;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Origin;
import dev.braid.core.Position;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.GroupState;
import dev.braid.core.group.Unit;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Progress;
import dev.braid.core.simulation.Bank;
import dev.braid.core.simulation.FakeTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Watches a simulated group's handlers and store, and fails as soon as a promise is broken. */
final class Promises implements CheckpointStore {
  private final CheckpointStore store = CheckpointStore.inMemory();
  private final Bank bank;
  private final Position start;

  /** How often each event has been handled to the end, by lsn. */
  private final Map<Long, Integer> finished = new HashMap<>();

  private final Set<Unit> retired = new HashSet<>();
  private String checkedVersion;
  GroupState stored;

  Promises(Bank bank, Position start) {
    this.bank = bank;
    this.start = start;
  }

  void onStart(String member, Iterable<ChangeEvent> events, boolean transactional) {
    ChangeEvent first = events.iterator().next();
    FakeTable table = bank.tableOf(first);
    int stream = bank.tables.indexOf(table);
    GroupState.Lease lease =
        stored
            .leases()
            .get(
                transactional ? new Unit(0, Partition.ALL) : new Unit(stream, first.partitionId()));
    check(
        lease != null && lease.owner().equals(member),
        "Only the owner of a lease starts a handler",
        first);
    if (transactional) {
      return;
    }
    Map<String, Cursor> cursors = stored.position().parts().get(stream).progress().cursors();
    List<String> parents = table.parents(first.partitionId());
    for (String parent : parents) {
      check(
          !cursors.containsKey(parent) || cursors.get(parent).isDrained(),
          "A child waits until its parents are stored as ended",
          first);
    }
    for (PackedEvent earlier : bank.owed(start)) {
      if (earlier.table().equals(first.table())
          && earlier.version() < first.version()
          && !finished.containsKey(earlier.lsn())) {
        check(
            earlier.keyHash() != ((PackedEvent) first).keyHash(),
            "A row's changes come in order",
            first);
        check(
            !parents.contains(earlier.partitionId()),
            "A parent's changes come before its children's",
            first);
        check(earlier.origin() != Origin.SNAPSHOT, "A snapshot comes before the changes", first);
      }
    }
  }

  void onFinish(Iterable<ChangeEvent> events) {
    events.forEach(event -> finished.merge(event.lsn(), 1, Integer::sum));
  }

  boolean isAllFinished() {
    return finished.size() >= bank.owed(start).size();
  }

  void checkDelivery(boolean exactlyOnce) {
    List<PackedEvent> owed = bank.owed(start);
    check(
        finished.size() == owed.size(),
        "Every change arrives, and no other",
        finished.size() + " of " + owed.size());
    for (PackedEvent event : owed) {
      int times = finished.getOrDefault(event.lsn(), 0);
      check(
          exactlyOnce ? times == 1 : times >= 1,
          "A change arrives once, or with failures at least once",
          event);
    }
  }

  @Override
  public Entry swap(Key key, String expectedVersion, Entry next) throws SQLException {
    Entry result = store.swap(key, expectedVersion, next);
    if (next.equals(result) && !next.version().equals(checkedVersion)) {
      checkedVersion = next.version();
      GroupState state = GroupState.of(key, next, List.copyOf(bank.tables));
      if (stored != null) {
        for (int stream = 0; stream < bank.tables.size(); stream++) {
          checkWrite(stream, stored, state);
        }
      }
      stored = state;
    }
    return result;
  }

  private void checkWrite(int stream, GroupState before, GroupState after) {
    Progress old = before.position().parts().get(stream).progress();
    Progress now = after.position().parts().get(stream).progress();
    check(now.start().compareTo(old.start()) >= 0, "A checkpoint never moves back", now);
    old.cursors()
        .forEach(
            (partition, cursor) -> {
              Unit unit = new Unit(stream, partition);
              Cursor moved = now.cursors().get(partition);
              if (moved == null) {
                retired.add(unit);
              } else if (!moved.equals(cursor)) {
                check(
                    moved.compareTo(cursor) >= 0 || moved.isDrained(),
                    "A checkpoint never moves back",
                    unit);
                GroupState.Lease lease = before.leases().get(unit);
                check(
                    lease != null
                        && !Objects.equals(
                            before.members().get(lease.owner()),
                            after.members().get(lease.owner())),
                    "Only the owner of a lease moves its checkpoint",
                    unit);
              }
            });
    now.cursors()
        .keySet()
        .forEach(
            partition ->
                check(
                    !retired.contains(new Unit(stream, partition)),
                    "A finished partition stays finished",
                    partition));
    for (PackedEvent event : bank.owed(start)) {
      if (bank.tableOf(event) == bank.tables.get(stream) && !finished.containsKey(event.lsn())) {
        check(!passes(now, stream, event), "A checkpoint never passes unfinished work", event);
      }
    }
  }

  private boolean passes(Progress progress, int stream, PackedEvent event) {
    Cursor cursor = progress.cursors().get(event.partitionId());
    if (event.origin() == Origin.SNAPSHOT) {
      int passed =
          !progress.inSnapshot()
              ? FakeTable.KEYS
              : cursor.state().isEmpty() ? 0 : Integer.parseInt(cursor.state());
      return bank.tables.get(stream).rowsAsOf(event.timestamp()).stream()
          .limit(passed)
          .anyMatch(row -> row.lsn() == event.lsn());
    }
    return progress.start().covers(event.version(), event.lsn())
        || retired.contains(new Unit(stream, event.partitionId()))
        || (cursor != null && (cursor.isDrained() || cursor.covers(event.version(), event.lsn())));
  }

  @Override
  public Entry load(Key key) throws SQLException {
    return store.load(key);
  }

  @Override
  public Runnable watch(Key key, Runnable listener) {
    return store.watch(key, listener);
  }

  @Override
  public void delete(Key key) throws SQLException {
    store.delete(key);
  }

  @Override
  public List<String> groups(String stream) throws SQLException {
    return store.groups(stream);
  }
}
