package dev.braid.engine.commit;

import com.google.common.collect.Iterables;
import dev.braid.core.bytes.ByteSink;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.changelog.BlockWriter;
import dev.braid.engine.changelog.ChangeLog;
import dev.braid.engine.changelog.ChangeLogs;
import dev.braid.engine.changelog.Head;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.partition.Region;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.timeline.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns some transactions into one write. Each has its own timestamp, sees those before it, and can
 * fail alone.
 */
final class CommitGroup {
  private static final int LOOKUP_ROWS = 256;

  private final Store store;
  private final ChangeLogs logs;
  private final RecentDeletes deletes;
  private final Step step;
  private final ByteSink block;
  private final ByteSink row = new ByteSink(512);
  private final BitSet changed = new BitSet();

  /** What the transactions so far have written, by stored key, with null for a delete. */
  private final Map<Key, byte @Nullable []> written = new HashMap<>();

  private final Map<ChangeLog, Head> heads = new HashMap<>();

  CommitGroup(Store store, ChangeLogs logs, RecentDeletes deletes, Step step, ByteSink block) {
    this.store = store;
    this.logs = logs;
    this.deletes = deletes;
    this.step = step;
    this.block = block;
  }

  /** Adds a transaction, or throws and leaves the group as it was. */
  void add(Transaction transaction, boolean last) {
    Commit commit = new Commit(last);
    step.batch()
        .allOrNothing(
            () ->
                transaction.work().stream()
                    .filter(work -> !work.writes.isEmpty())
                    .forEach(commit::stage));
    commit.accept();
  }

  /** One transaction's share, kept apart until it is known to succeed. */
  private final class Commit {
    private final boolean last;
    private final long timestamp = step.nextTimestamp();
    private final Map<Key, byte @Nullable []> rows = new HashMap<>();
    private final Map<ChangeLog, Head> newHeads = new HashMap<>();
    private final Map<Region, long[]> growth = new HashMap<>();
    private final LongStream.Builder deleted = LongStream.builder();
    private final List<Table> tables = new ArrayList<>();
    private long lsn = step.lsn();

    Commit(boolean last) {
      this.last = last;
    }

    void stage(TableWork work) {
      Table table = step.catalog().current(work.table);
      tables.add(table);
      ChangeLog log = logs.find(table);
      BlockWriter events =
          log == null
              ? null
              : new BlockWriter(
                  table, heads.getOrDefault(log, log.head()), timestamp, lsn, step.batch(), block);
      for (List<Map.Entry<Key, Write>> chunk :
          Iterables.partition(work.writes.entrySet(), Math.min(LOOKUP_ROWS, work.writes.size()))) {
        List<byte[]> keys = new ArrayList<>(chunk.size());
        chunk.forEach(
            entry -> keys.add(Layout.row(table.id(), table.keys().salted(entry.getKey().bytes))));
        List<byte @Nullable []> stored = store.getAll(Family.ROWS, keys);
        for (int i = 0; i < keys.size(); i++) {
          byte[] key = keys.get(i);
          stage(
              table,
              key,
              written.isEmpty() ? stored.get(i) : written.getOrDefault(new Key(key), stored.get(i)),
              chunk.get(i).getValue(),
              events);
        }
      }
      if (log != null && events != null) {
        Head head = events.finish();
        if (head.lsn() > lsn) {
          lsn = head.lsn();
          newHeads.put(log, head);
        }
      }
    }

    private void stage(
        Table table,
        byte[] key,
        byte @Nullable [] stored,
        Write write,
        @Nullable BlockWriter events) {
      StoredRow before = stored == null ? null : StoredRow.decode(stored, table.history());
      if (write.readAt() != Reads.NEVER
          && (before == null ? deletes.last(key) : before.timestamp()) > write.readAt()) {
        throw ErrorCode.CONFLICT.exception(
            "A row of "
                + table.name()
                + " was changed by another commit after this transaction read it, so nothing was committed. Run the transaction again.");
      }
      Image after = write.applyTo(before, table);
      if (before == null && after == null) {
        return;
      }
      byte[] value = put(table, key, after);
      if (!last) {
        rows.put(new Key(key), value);
      }
      Region region = table.regions().holding(Layout.saltedKey(key));
      growth.computeIfAbsent(region, unused -> new long[1])[0] +=
          size(key, value) - size(key, stored);
      if (events != null) {
        markChanged(table, before, write, after);
        events.add(region, before, after, changed);
      }
    }

    private byte @Nullable [] put(Table table, byte[] key, @Nullable Image after) {
      if (after == null) {
        step.batch().delete(Family.ROWS, key);
        deleted.add(RecentDeletes.fingerprint(key));
        return null;
      }
      table.rows().check(after);
      row.truncate(0);
      new StoredRow(timestamp, after).writeTo(row);
      byte[] value = row.toArray();
      step.batch().put(Family.ROWS, key, value);
      return value;
    }

    void accept() {
      written.putAll(rows);
      heads.putAll(newHeads);
      step.lsn(lsn);
      tables.forEach(step::touch);
      // The rest of the group must see these. If the write fails, they can only cause a needless
      // conflict.
      deleted.build().forEach(fingerprint -> deletes.add(fingerprint, timestamp));
      step.whenDurable(
          () -> {
            newHeads.forEach(ChangeLog::head);
            growth.forEach((region, bytes) -> region.grow(bytes[0]));
          });
    }
  }

  /**
   * A write changes what it sets. One that starts the row afresh also sets defaults, and clears the
   * rest.
   */
  private void markChanged(
      Table table, @Nullable StoredRow before, Write write, @Nullable Image after) {
    changed.clear();
    Image patch = write.patch();
    if (patch == null || after == null) {
      return;
    }
    (before == null || write.replaces() ? after : patch.in(table.schema())).markPresent(changed);
    if (before != null && write.replaces()) {
      before.image().in(table.schema()).markPresent(changed);
    }
  }

  private static long size(byte[] key, byte @Nullable [] value) {
    return value == null ? 0 : (long) key.length + value.length;
  }
}
