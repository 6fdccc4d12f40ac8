package dev.braid.delivery.changefeed;

import static dev.braid.core.bytes.JsonBuffer.piece;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import dev.braid.core.ChangeBatch;
import dev.braid.core.Position;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.event.EventJson;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.core.wire.Packet;
import dev.braid.delivery.kafka.publish.Messages;
import dev.braid.delivery.kafka.publish.Outlet;
import dev.braid.delivery.kafka.publish.Topic;
import dev.braid.reactor.ChangeStream;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A changefeed's rows, and between its commits the resolved messages. */
final class FeedMessages implements Messages {
  /** A consumer holds rows until they are resolved, so a backlog is marked by size as well. */
  private static final long BYTES_BETWEEN_MARKS = 4 << 20;

  private static final byte[] EMPTY = {};
  private static final byte[] AFTER = piece("{\"after\":");
  private static final byte[] BEFORE = piece(",\"before\":");
  private static final byte[] UPDATED = piece(",\"updated\":\"");

  private final Outlet outlet;
  private final Layout layout;
  private final ChangeStream stream;
  private final LongSupplier clock;
  private final Position source;
  private final long feed;
  private final JsonBuffer buffer = new JsonBuffer();
  private final EventJson rows = new EventJson(buffer);
  private final Map<TableName, String> names = new HashMap<>();
  private final Map<TableSchema, Packet> schemas = new MapMaker().weakKeys().makeMap();
  private final NavigableSet<String> topics;
  private Hlc lastRow = Hlc.MIN;
  private Hlc reached = Hlc.MIN;
  private Hlc marked = Hlc.MIN;
  private long markedAt;
  private long unmarkedBytes;

  FeedMessages(
      Outlet outlet,
      Position start,
      List<String> known,
      Layout layout,
      ChangeStream stream,
      LongSupplier clock) {
    this.outlet = outlet;
    this.layout = layout;
    this.stream = stream;
    this.clock = clock;
    source = start.with(0, Progress.from(Cursor.after(Hlc.MIN)));
    feed = Tag.feedOf(start);
    topics = new TreeSet<>(known);
  }

  @Override
  public void write(PackedEvent event) throws InterruptedException {
    if (event.version() != lastRow.value()) {
      if (!lastRow.equals(Hlc.MIN) && isMarkDue()) {
        mark(new Hlc(event.version() - 1));
      }
      lastRow = event.timestamp();
    }
    Topic topic = outlet.topic(topicOf(event.schema().table()));
    outlet.send(event, topic, key(event), value(event), layout.isTagged() ? tag(event) : null);
    unmarkedBytes += event.weight();
  }

  @Override
  public void after(ChangeBatch batch) throws InterruptedException {
    if (!inSnapshot(batch.position()) && lastRow.compareTo(batch.resolved()) <= 0) {
      reached = batch.resolved();
      if (isMarkDue()) {
        mark(reached);
      }
    }
  }

  /** Lets consumers release all that has been sent. */
  @Override
  public void end() throws InterruptedException {
    if (unmarkedBytes > 0) {
      mark(reached);
    }
  }

  @Override
  public boolean endsAt(Position position) {
    return layout.scanOnly() && !inSnapshot(position);
  }

  private static boolean inSnapshot(Position position) {
    return position.parts().get(0).progress().inSnapshot();
  }

  private String topicOf(TableName table) {
    return names.computeIfAbsent(
        table,
        met -> {
          String name = layout.topicOf(met);
          topics.add(name);
          return name;
        });
  }

  private boolean isMarkDue() {
    Duration every = layout.resolved();
    return every != null
        && (marked.equals(Hlc.MIN)
            || unmarkedBytes >= BYTES_BETWEEN_MARKS
            || clock.getAsLong() - markedAt >= every.toNanos());
  }

  private void mark(Hlc resolved) throws InterruptedException {
    if (layout.resolved() == null || resolved.compareTo(marked) <= 0) {
      return;
    }
    requireNonNull(stream.tables().collectList().block()).forEach(this::topicOf);
    byte[] message = piece("{\"resolved\":\"" + resolved + "\"}");
    for (String name : topics) {
      Topic topic = outlet.topic(name);
      String next = Objects.requireNonNullElse(topics.higher(name), topics.first());
      Header tag =
          layout.isTagged()
              ? new Tag.Mark(feed, resolved, topic.partitions(), topic.compacted(), next, source)
                  .toHeader()
              : null;
      for (int partition = 0; partition < topic.partitions(); partition++) {
        // A compacted topic refuses a record with no key.
        outlet.send(topic, partition, topic.compacted() ? EMPTY : null, message, tag);
      }
    }
    marked = resolved;
    markedAt = clock.getAsLong();
    unmarkedBytes = 0;
  }

  private byte[] key(PackedEvent event) {
    List<Column> columns = event.schema().keyColumns();
    return buffer
        .putValue(
            out -> {
              out.writeStartArray();
              for (int part = 0; part < columns.size(); part++) {
                columns.get(part).type().writeJson(event.keyPart(part), out);
              }
              out.writeEndArray();
            })
        .take();
  }

  private byte @Nullable [] value(PackedEvent event) {
    return switch (layout.envelope()) {
      case KEY_ONLY -> EMPTY;
      case ROW -> event.isDelete() ? null : row(event);
      case WRAPPED -> wrapped(event);
    };
  }

  private byte[] row(PackedEvent event) {
    rows.writeRow(event, event.afterCells());
    return buffer.take();
  }

  private byte[] wrapped(PackedEvent event) {
    buffer.put(AFTER);
    rows.writeRow(event, event.afterCells());
    if (layout.diff()) {
      buffer.put(BEFORE);
      rows.writeRow(event, event.beforeCells());
    }
    if (layout.updated()) {
      buffer.put(UPDATED).put(piece(event.timestamp().toString())).put('"');
    }
    return buffer.put('}').take();
  }

  private Header tag(PackedEvent event) {
    BitSet changed = new BitSet();
    for (int cell = 0; cell < event.schema().columns().size(); cell++) {
      changed.set(cell, event.isChanged(cell));
    }
    return new Tag.Change(
            feed,
            event.timestamp(),
            event.lsn(),
            event.partitionId(),
            event.operation(),
            event.origin(),
            changed,
            schemas.computeIfAbsent(event.schema(), Packet::ofSchema))
        .toHeader();
  }
}
