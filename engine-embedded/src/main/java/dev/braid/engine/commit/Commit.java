package dev.braid.engine.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.time.Hlc;
import dev.braid.engine.changelog.BlockWriter;
import dev.braid.engine.changelog.ChangeLog;
import dev.braid.engine.changelog.Head;
import dev.braid.engine.partition.Region;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.table.Table;
import dev.braid.engine.table.Ttl;
import dev.braid.engine.timeline.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The rows and events of one timestamp, kept apart from its group until it is known to succeed. */
final class Commit {

  private static final int LOOKUP_ROWS = 256;
  private static final BitSet NONE = new BitSet();

  @SuppressWarnings("ArrayRecordComponent") // It is neither changed nor compared.
  private record Replaced(Key key, byte @Nullable [] row) {}

  final long timestamp;

  private final CommitGroup group;
  private final Step step;
  private final boolean last;
  private final Map<Key, byte @Nullable []> rows = new HashMap<>();
  private final Map<ChangeLog, Head> heads = new HashMap<>();
  private final Map<Region, long[]> growth = new HashMap<>();
  private final Map<Table, Long> firstExpiries = new HashMap<>();
  private final List<Table> tables = new ArrayList<>();
  private final List<Table> edited = new ArrayList<>();
  private final List<Replaced> replaced = new ArrayList<>();

  /** Pairs of a row's fingerprint and the timestamp at which it went. */
  private final LongStream.Builder deleted = LongStream.builder();

  private long lsn;

  /** The last commit of a group need not remember its rows for those after it. */
  Commit(CommitGroup group, boolean last) {
    this.group = group;
    this.step = group.step;
    this.last = last;
    this.timestamp = step.nextTimestamp();
    this.lsn = step.lsn();
  }

  /** Lets an editor change some rows of a table, which must come in key order. */
  <T> void edit(
      Table table, Collection<T> items, Function<T, Key> keyOf, BiConsumer<T, Row> editor) {
    if (items.isEmpty()) {
      return;
    }
    edited.add(table);
    ChangeLog log = group.logs.find(table);
    BlockWriter events =
        log == null ? null : new BlockWriter(table, timestamp, lsn, step.batch(), group.block);

    for (List<T> chunk : Iterables.partition(items, Math.min(LOOKUP_ROWS, items.size()))) {
      List<Key> keys = new ArrayList<>(chunk.size());
      chunk.forEach(
          item ->
              keys.add(
                  new Key(Layout.row(table.id(), table.keys().salted(keyOf.apply(item).bytes)))));
      List<byte @Nullable []> stored = group.lookUp(keys);
      for (int i = 0; i < keys.size(); i++) {
        T item = chunk.get(i);
        editor.accept(item, new Row(table, keyOf.apply(item), keys.get(i), stored.get(i), events));
      }
    }
    if (log != null && events != null) {
      Head head = events.finish();
      if (head.lsn() > lsn) {
        lsn = head.lsn();
        heads.put(log, head);
        tables.add(table);
      }
    }
  }

  void accept() {
    group.written.putAll(rows);

    step.lsn(lsn);
    tables.forEach(step::touch);
    edited.forEach(step::edit);
    // The rest of the group must see these. If the write fails, they can only cause a needless
    // conflict.
    long[] gone = deleted.build().toArray();
    for (int i = 0; i < gone.length; i += 2) {
      group.deletes.add(gone[i], gone[i + 1]);
    }
    step.whenDurable(
        () -> {
          replaced.forEach(row -> group.recent.replace(row.key, row.row));
          heads.forEach(group.logs::advance);
          growth.forEach((region, bytes) -> region.grow(bytes[0]));
          firstExpiries.forEach(group.expiries::note);
        });
  }

  /** The place of one row, which can be changed once. */
  final class Row {
    final @Nullable StoredRow before;

    private final Table table;
    private final Key key;
    private final Key storedKey;
    private final byte @Nullable [] stored;
    private final @Nullable BlockWriter events;

    private Row(
        Table table,
        Key key,
        Key storedKey,
        byte @Nullable [] stored,
        @Nullable BlockWriter events) {
      this.table = table;
      this.key = key;
      this.storedKey = storedKey;
      this.stored = stored;
      this.events = events;
      before = stored == null ? null : StoredRow.decode(stored, table.history());
    }

    /** A timestamp at or after the last change of the row, whether it is there or not. */
    long lastChange() {
      return before == null ? group.deletes.last(storedKey.bytes) : before.timestamp();
    }

    boolean isCaptured() {
      return events != null;
    }

    /** When the table's TTL lets a row that was written at a timestamp expire, from now on. */
    long expiry(Image row, long written) {
      Ttl ttl = table.ttl();
      return ttl == null
          ? StoredRow.NEVER
          : Math.max(
              timestamp, Hlc.startOf(ttl.expiry(row, new Hlc(written).epochMilli())).value());
    }

    void put(Image after, long expiry, Origin origin, BitSet changed) {
      table.rows().check(after);
      Region region = store(new StoredRow(timestamp, Math.max(expiry, timestamp), after));
      if (events != null) {
        events.add(
            region,
            before == null ? Operation.INSERT : Operation.UPDATE,
            origin,
            before,
            after,
            changed);
      }
    }

    /** Changes only when the row expires. */
    void restamp(long expiry) {
      StoredRow row = requireNonNull(before);
      if (row.expiry() != expiry) {
        store(new StoredRow(row.timestamp(), expiry, row.image()));
      }
    }

    /** For readers, a row that has expired was gone from then on. */
    void remove(Operation operation) {
      if (before == null) {
        return;
      }
      Region region = store(null);
      deleted
          .add(RecentDeletes.fingerprint(storedKey.bytes))
          .add(operation == Operation.TTL_DELETE ? before.expiry() : timestamp);
      if (events != null) {
        events.add(region, operation, Origin.WRITE, before, null, NONE);
      }
    }

    @CanIgnoreReturnValue
    private Region store(@Nullable StoredRow after) {
      if (before != null && before.expires()) {
        Expiries.unlist(table, before.expiry(), key, step.batch());
      }
      byte[] value = null;
      if (after == null) {
        step.batch().delete(Family.ROWS, storedKey.bytes);
      } else {
        group.row.truncate(0);
        after.writeTo(group.row);
        value = group.row.toArray();
        step.batch().put(Family.ROWS, storedKey.bytes, value);
        if (after.expires()) {
          Expiries.list(table, after.expiry(), key, value.length, step.batch());
          firstExpiries.merge(table, after.expiry(), Math::min);
        }
      }
      if (!last) {
        rows.put(storedKey, value);
      }
      if (stored != null) {
        replaced.add(new Replaced(storedKey, value));
      }
      Region region = table.regions().holding(Layout.saltedKey(storedKey.bytes));
      growth.computeIfAbsent(region, unused -> new long[1])[0] += size(value) - size(stored);
      return region;
    }

    private long size(byte @Nullable [] value) {
      return value == null ? 0 : (long) storedKey.bytes.length + value.length;
    }
  }
}
