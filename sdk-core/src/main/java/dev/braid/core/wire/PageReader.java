package dev.braid.core.wire;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the pages of one feed, whose events point into the reply's bytes. Thread-safe. */
final class PageReader {
  private static final int MAX_KNOWN = 256;

  private final Set<Scope> scopes;

  /** Replaced whole, so that a reply is read with just the shapes that its request named. */
  private volatile ImmutableMap<Long, EventShape> known = ImmutableMap.of();

  PageReader(Set<Scope> scopes) {
    this.scopes = scopes;
  }

  /** Tells the server which schemas to leave out, and returns what reads its reply. */
  Function<ByteCursor, Page> writeKnown(ByteSink out) {
    Map<Long, EventShape> named = known;
    Wire.putAll(named.keySet(), fingerprint -> out.putFixed(fingerprint, Long.BYTES), out);
    return in ->
        Wire.reply(
            () ->
                read(
                    in,
                    () ->
                        Packet.read(
                            in,
                            fingerprint -> requireNonNull(named.get(fingerprint)),
                            this::learn)));
  }

  private synchronized EventShape learn(Packet schema) {
    EventShape shape = known.get(schema.fingerprint());
    if (shape == null) {
      shape = new EventShape(schema.schema(), scopes);
      known =
          ImmutableMap.<Long, EventShape>builder()
              .put(schema.fingerprint(), shape)
              .putAll(Iterables.limit(known.entrySet(), MAX_KNOWN - 1))
              .buildOrThrow();
    }
    return shape;
  }

  private static Page read(ByteCursor in, Supplier<EventShape> shapeReader) {
    Cursor next = Cursor.read(in);
    boolean caughtUp = Wire.flag(in);
    long lineage = in.varint();
    List<TableSchema> schemaChanges = Wire.list(() -> shapeReader.get().schema(), in);
    List<EventShape> shapes = new ArrayList<>();
    List<String> partitions = new ArrayList<>();
    Supplier<String> partitionReader = in::text;
    List<PackedEvent> events = new ArrayList<>();
    long timestamp = 0;
    long lsn = 0;
    for (int left = in.count(); left > 0; left--) {
      EventShape shape = numbered(in.count(), shapes, shapeReader);
      String partition = numbered(in.count(), partitions, partitionReader);
      timestamp += in.varint();
      lsn += in.varint();
      int length = in.count();
      Objects.checkFromIndexSize(in.position(), length, in.array().length);
      events.add(
          new PackedEvent(shape, partition, timestamp, lsn, in.array(), in.position(), length));
      in.skip(length);
    }
    List<Cursor> cursors =
        Wire.optional(
            () -> Stream.generate(() -> Cursor.read(in)).limit(events.size()).toList(), in);
    return new Page(
        events, cursors == null ? null : cursors::get, next, caughtUp, schemaChanges, lineage);
  }

  private static <T> T numbered(int number, List<T> values, Supplier<T> reader) {
    if (number == values.size()) {
      values.add(reader.get());
    }
    return values.get(number);
  }
}
