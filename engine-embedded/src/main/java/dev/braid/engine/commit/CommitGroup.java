package dev.braid.engine.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.bytes.ByteSink;
import dev.braid.engine.changelog.ChangeLogs;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Store;
import dev.braid.engine.table.Rework;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns some transactions into one write. Each has its own timestamp, sees those before it, and can
 * fail alone.
 */
final class CommitGroup {
  final ChangeLogs logs;
  final RecentDeletes deletes;
  final RecentRows recent;
  final Expiries expiries;
  final Step step;
  final ByteSink block;
  final ByteSink row = new ByteSink(512);

  /** What the commits so far have written, by stored key, with null for a delete. */
  final Map<Key, byte @Nullable []> written = new HashMap<>();

  private final Store store;
  private final BitSet changed = new BitSet();

  CommitGroup(
      Store store,
      ChangeLogs logs,
      RecentDeletes deletes,
      RecentRows recent,
      Expiries expiries,
      Step step,
      ByteSink block) {
    this.store = store;
    this.logs = logs;
    this.deletes = deletes;
    this.recent = recent;
    this.expiries = expiries;
    this.step = step;
    this.block = block;
  }

  /** The rows with some stored keys, as the commits so far have left them. */
  List<byte @Nullable []> lookUp(List<Key> keys) {
    List<byte @Nullable []> rows = new ArrayList<>(keys.size());
    // A loop of its own, so that the processor can wait for the memory of several keys at once.
    for (Key key : keys) {
      rows.add(recent.get(key));
    }
    for (int i = 0; i < keys.size(); i++) {
      Key key = keys.get(i);
      if (written.containsKey(key)) {
        rows.set(i, written.get(key));
      } else if (rows.get(i) == null) {
        rows.set(i, store.get(Family.ROWS, key.bytes));
      }
    }
    return rows;
  }

  /**
   * Adds a transaction, or throws and adds nothing of it. The expired rows that it writes over are
   * removed first, in a commit of their own.
   */
  void add(Transaction transaction, boolean last) {
    Map<Table, NavigableMap<Key, Write>> writes = new LinkedHashMap<>();
    for (TableWork work : transaction.work()) {
      if (!work.writes.isEmpty()) {
        writes.put(step.catalog().current(work.table), work.writes);
      }
    }
    if (Iterables.any(writes.keySet(), Table::hasExpiries)) {
      commit(
          false,
          commit ->
              Maps.filterKeys(writes, Table::hasExpiries)
                  .forEach((table, rows) -> expire(commit, table, rows.keySet())));
    }
    commit(
        last,
        commit ->
            writes.forEach(
                (table, rows) ->
                    commit.edit(
                        table,
                        rows.entrySet(),
                        Map.Entry::getKey,
                        (entry, at) -> write(commit, table, entry.getValue(), at))));
  }

  /** Removes those of some rows, given in key order, that have expired. */
  void expire(Table table, Collection<Key> keys) {
    commit(false, commit -> expire(commit, step.catalog().current(table), keys));
  }

  /** Takes some rows, given in key order, through their table's {@link Rework}. */
  void rework(Table known, Collection<Key> keys) {
    Table table = step.catalog().current(known);
    if (table.hasExpiries()) {
      expire(table, keys);
    }
    commit(true, commit -> commit.edit(table, keys, key -> key, (key, at) -> rework(table, at)));
  }

  private void commit(boolean last, Consumer<Commit> body) {
    Commit commit = new Commit(this, last);
    step.batch().allOrNothing(() -> body.accept(commit));
    commit.accept();
  }

  private void expire(Commit commit, Table table, Collection<Key> keys) {
    long now = step.expiryTime(commit.timestamp);
    commit.edit(
        table,
        keys,
        key -> key,
        (key, at) -> {
          if (at.before != null && at.before.isExpiredAt(now)) {
            at.remove(Operation.TTL_DELETE);
          }
        });
  }

  private void write(Commit commit, Table table, Write write, Commit.Row at) {
    if (write.readAt() != Reads.NEVER && at.lastChange() > write.readAt()) {
      throw ErrorCode.CONFLICT.exception(
          "A row of "
              + table.name()
              + " was changed by another commit, or expired, after this transaction read it, so nothing was committed. Run the transaction again.");
    }
    Image after = write.applyTo(at.before, table);
    if (after == null) {
      at.remove(Operation.DELETE);
      return;
    }
    changed.clear();
    if (at.isCaptured()) {
      markChanged(table, at.before, write, after);
    }
    Rework rework = table.rework();
    if (rework != null) {
      after = rework.apply(after, commit.timestamp, changed);
    }
    at.put(after, at.expiry(after, commit.timestamp), Origin.WRITE, changed);
  }

  /**
   * A write changes what it sets. One that starts the row afresh also sets defaults, and clears the
   * rest.
   */
  private void markChanged(Table table, @Nullable StoredRow before, Write write, Image after) {
    (before == null || write.replaces() ? after : requireNonNull(write.patch()).in(table.schema()))
        .markPresent(changed);
    if (before != null && write.replaces()) {
      before.image().in(table.schema()).markPresent(changed);
    }
  }

  /** A backfill does not lengthen a row's life. */
  private void rework(Table table, Commit.Row at) {
    StoredRow before = at.before;
    Rework rework = requireNonNull(table.rework());
    if (before == null) {
      return;
    }
    Image image = before.image().in(table.schema());
    changed.clear();
    Image after = rework.apply(image, before.timestamp(), changed);
    if (rework instanceof Rework.Restamp) {
      at.restamp(at.expiry(image, before.timestamp()));
    } else if (!changed.isEmpty()) {
      at.put(after, before.expiry(), Origin.BACKFILL, changed);
    }
  }
}
