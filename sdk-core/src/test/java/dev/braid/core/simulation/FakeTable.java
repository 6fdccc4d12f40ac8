package dev.braid.core.simulation;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.EventBody;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * A table of whole-number keys and values, and its stream. It is either like the engine, or like
 * Phoenix: read one partition at a time, with lineage rows that are published late and one by one.
 */
public final class FakeTable implements Feed {
  public static final int KEYS = 12;

  private static final long LINGER_MILLIS = 1_200;

  private final World world;
  private final boolean exact;
  private final TableName name;
  private final EventShape shape;
  private final Cursor created;
  public final List<PackedEvent> log = new ArrayList<>();
  public final Map<Integer, Long> rows = new TreeMap<>();
  private final Map<String, Partition> partitions = new LinkedHashMap<>();
  private final List<Partition> open = new ArrayList<>();
  private final Map<String, Partition> published = new LinkedHashMap<>();
  private final List<Runnable> watchers = new ArrayList<>();
  private Topology topology;
  private long lineage = 1;
  private int publishing;
  public long bytesServed;

  /** Reads of these partitions get nowhere. */
  public final Set<String> blocked = new HashSet<>();

  public FakeTable(World world, String name, boolean exact, int roots) {
    this.world = world;
    this.exact = exact;
    this.name = new TableName("", name);
    this.shape = shape(name);
    this.created = Cursor.after(world.resolved());
    for (int i = 0; i < roots; i++) {
      open.add(
          create(List.of(), Instant.EPOCH, bound(KEYS * i / roots), bound(KEYS * (i + 1) / roots)));
    }
    open.forEach(this::publish);
  }

  public static EventShape shape(String table) {
    List<Column> columns =
        List.of(
            new Column(0, "", "K", DataType.of(SqlType.INTEGER), 0, false),
            new Column(1, "", "V", DataType.of(SqlType.BIGINT), -1, false));
    return new EventShape(
        new TableSchema(new TableName("", table), 1, Hlc.MIN, columns), EnumSet.allOf(Scope.class));
  }

  public static PackedEvent event(
      EventShape shape,
      Origin origin,
      String partition,
      Hlc timestamp,
      long lsn,
      int key,
      long value) {
    ByteSink body = new ByteSink(32);
    EventBody.begin(Operation.INSERT, origin, new BitSet(), 2, 0, body);
    Cells.write(DataType.of(SqlType.INTEGER), key, body);
    Cells.write(DataType.of(SqlType.BIGINT), value, body);
    return new PackedEvent(shape, partition, timestamp.value(), lsn, body.array(), 0, body.size());
  }

  public void write(Hlc timestamp, int key, long value) {
    rows.put(key, value);
    Partition holder =
        open.stream().filter(partition -> end(partition) > key).findFirst().orElseThrow();
    log.add(event(shape, Origin.WRITE, holder.id(), timestamp, world.nextLsn(), key, value));
    watchers.forEach(Runnable::run);
  }

  /** Splits or merges at random, where that can be done. */
  public void reshape() {
    int index = world.random.nextInt(open.size());
    Partition first = open.get(index);
    if (publishing > 0) {
      return;
    } else if (world.chance(0.5) && index + 1 < open.size()) {
      replace(index, 2, List.of(start(first), end(open.get(index + 1))));
    } else if (end(first) - start(first) > 1) {
      replace(
          index,
          1,
          List.of(start(first), world.random.nextInt(start(first) + 1, end(first)), end(first)));
    }
  }

  public int openPartitions() {
    return open.size();
  }

  /** The true parents, whatever has been published. */
  public List<String> parents(String partition) {
    return partitions.containsKey(partition) ? partitions.get(partition).parents() : List.of();
  }

  private void replace(int index, int count, List<Integer> bounds) {
    Instant at = world.nextMillisecond();
    List<Partition> parents = List.copyOf(open.subList(index, index + count));
    List<String> parentIds = parents.stream().map(Partition::id).toList();
    open.removeAll(parents);
    Queue<Partition> lineageRows = new ArrayDeque<>();
    for (int i = 1; i < bounds.size(); i++) {
      Partition child = create(parentIds, at, bound(bounds.get(i - 1)), bound(bounds.get(i)));
      open.add(index + i - 1, child);
      lineageRows.add(
          new Partition(
              child.id(), parentIds.subList(0, 1), at, null, child.startKey(), child.endKey()));
      lineageRows.add(child);
    }
    for (Partition parent : parents) {
      Partition closed =
          new Partition(
              parent.id(),
              parent.parents(),
              parent.start(),
              at,
              parent.startKey(),
              parent.endKey());
      partitions.put(closed.id(), closed);
      lineageRows.add(closed);
    }
    if (exact) {
      lineageRows.forEach(this::publish);
      lineage++;
      watchers.forEach(Runnable::run);
    } else {
      publishing++;
      publishSlowly(lineageRows);
    }
  }

  private void publishSlowly(Queue<Partition> lineageRows) {
    if (lineageRows.isEmpty()) {
      publishing--;
      return;
    }
    world.within(
        world.chance(0.1) ? 1_500 : 20,
        () -> {
          publish(lineageRows.remove());
          publishSlowly(lineageRows);
        });
  }

  private void publish(Partition partition) {
    published.put(partition.id(), partition);
    topology = null;
  }

  private Partition create(List<String> parents, Instant at, String startKey, String endKey) {
    // Every table numbers its partitions alike, so that two streams have equal ids.
    Partition partition =
        new Partition("p" + partitions.size(), parents, at, null, startKey, endKey);
    partitions.put(partition.id(), partition);
    return partition;
  }

  private static String bound(int key) {
    return key == 0 || key == KEYS ? "" : HexFormat.of().toHexDigits((byte) key);
  }

  private static int start(Partition partition) {
    return partition.startKey().isEmpty() ? 0 : Integer.parseInt(partition.startKey(), 16);
  }

  private static int end(Partition partition) {
    return partition.endKey().isEmpty() ? KEYS : Integer.parseInt(partition.endKey(), 16);
  }

  @Override
  public Page read(Read read) {
    if (read.isSnapshot()) {
      return snapshot(read);
    } else if (read.partitions().keySet().stream().anyMatch(blocked::contains)) {
      return page(List.of(), read.after(), true);
    }
    List<PackedEvent> events = new ArrayList<>();
    long bytes = 0;
    boolean beyond = false;
    for (PackedEvent event : log) {
      if (read.after().covers(event.version(), event.lsn())
          || !(read.isWholeStream() || read.partitions().containsKey(event.partitionId()))) {
        continue;
      } else if (event.timestamp().compareTo(read.upTo()) > 0) {
        beyond = true;
        break;
      } else if (bytes >= read.maxBytes()) {
        PackedEvent last = Iterables.getLast(events);
        return page(events, Cursor.at(last.timestamp(), last.lsn()), false);
      }
      events.add(event);
      bytes += event.weight();
    }
    Cursor next = Cursor.after(Comparators.min(world.resolved(), read.upTo()));
    if (!exact) {
      Partition asked = Iterables.getOnlyElement(read.partitions().values());
      Instant end = partitions.get(asked.id()).end();
      if (read.after().isDrained() || (asked.isClosed() && !beyond)) {
        boolean watched = world.millis() < end.toEpochMilli() + LINGER_MILLIS;
        return page(
            events,
            new Cursor(
                Cursor.before(end).timestamp(),
                Cursor.COMPLETE,
                watched ? Cursor.Phase.LINGERING : Cursor.Phase.ENDED,
                ""),
            true);
      } else if (end != null) {
        next = Comparators.min(next, Cursor.before(end));
      }
    }
    return page(events, Comparators.max(next, read.after()), true);
  }

  private Page page(List<PackedEvent> events, Cursor next, boolean caughtUp) {
    bytesServed += PackedEvent.weight(events);
    IntFunction<Cursor> cursors =
        index -> Cursor.at(events.get(index).timestamp(), events.get(index).lsn());
    return new Page(events, exact ? null : cursors, next, caughtUp, List.of(), exact ? lineage : 0);
  }

  /** The rows as of a timestamp. Each has the lsn of the write that made it, negated. */
  public List<PackedEvent> rowsAsOf(Hlc asOf) {
    Map<Integer, PackedEvent> latest = new TreeMap<>();
    log.stream()
        .filter(event -> event.timestamp().compareTo(asOf) <= 0)
        .forEach(event -> latest.put(key(event), event));
    return latest.values().stream()
        .map(
            event ->
                event(
                    shape,
                    Origin.SNAPSHOT,
                    Partition.SNAPSHOT,
                    asOf,
                    -event.lsn(),
                    key(event),
                    value(event)))
        .toList();
  }

  private Page snapshot(Read read) {
    Hlc asOf = read.after().timestamp();
    int from = read.after().state().isEmpty() ? 0 : Integer.parseInt(read.after().state());
    List<PackedEvent> all = rowsAsOf(asOf);
    int to = Math.min(all.size(), from + 3);
    IntFunction<Cursor> cursors =
        index ->
            new Cursor(
                asOf, Cursor.COMPLETE, Cursor.Phase.READING, String.valueOf(from + index + 1));
    Cursor next = to == all.size() ? read.after().ended() : cursors.apply(to - from - 1);
    return new Page(all.subList(from, to), cursors, next, to == all.size(), List.of(), 0);
  }

  public static int key(ChangeEvent event) {
    return event.after().getInt("K");
  }

  public static long value(ChangeEvent event) {
    return event.after().getLong("V");
  }

  @Override
  public Topology topology() {
    if (topology == null) {
      topology = new Topology(published.values());
    }
    return topology;
  }

  @Override
  public Runnable watch(Runnable listener, boolean anyCommit) {
    watchers.add(listener);
    return () -> watchers.remove(listener);
  }

  @Override
  public Duration pollInterval(int partitions) {
    return Duration.ofMillis(200);
  }

  @Override
  public List<TableName> tables() {
    return List.of(name);
  }

  @Override
  public TableName name() {
    return name;
  }

  @Override
  public String identity() {
    return "stream/" + name;
  }

  @Override
  public boolean isCommitOrdered() {
    return exact;
  }

  @Override
  public Hlc now() {
    return world.resolved();
  }

  @Override
  public Cursor earliest() {
    return created;
  }

  @Override
  public void hold(String group, Hlc after) {}
}
