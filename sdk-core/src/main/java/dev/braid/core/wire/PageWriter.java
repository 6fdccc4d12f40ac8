package dev.braid.core.wire;

import com.google.common.collect.MapMaker;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Page;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Writes pages for a {@link PageReader}. Thread-safe.
 *
 * <pre>
 * page   next cursor, caught up, lineage, schema changes, events, their cursors if it has any
 * event  shape number, partition number, steps of timestamp and lsn, length, packed body
 * </pre>
 *
 * Shapes and partitions are numbered as they first appear in a page, and are spelt out there.
 */
public final class PageWriter {
  /** By identity, as two schemas that are equal may know different columns of other versions. */
  private final Map<TableSchema, Packet> packets = new MapMaker().weakKeys().makeMap();

  /** Reads what {@link PageReader#writeKnown} wrote. */
  public static Set<Long> readKnown(ByteCursor in) {
    return new HashSet<>(Wire.list(() -> in.fixed(Long.BYTES), in));
  }

  /** Leaves out the schemas with the known fingerprints. */
  public void write(Page page, Set<Long> known, ByteSink out) {
    page.next().write(out);
    Wire.putFlag(page.caughtUp(), out);
    out.putVarint(page.lineage());
    Wire.putAll(page.schemaChanges(), schema -> writeSchema(schema, known, out), out);
    out.putVarint(page.events().size());
    IdentityHashMap<TableSchema, Integer> schemas = new IdentityHashMap<>();
    Map<String, Integer> partitions = new HashMap<>();
    long timestamp = 0;
    long lsn = 0;
    for (PackedEvent event : page.events()) {
      if (number(event.schema(), schemas, out)) {
        writeSchema(event.schema(), known, out);
      }
      if (number(event.partitionId(), partitions, out)) {
        out.putText(event.partitionId());
      }
      out.putVarint(event.version() - timestamp);
      out.putVarint(event.lsn() - lsn);
      timestamp = event.version();
      lsn = event.lsn();
      out.putVarint(event.bodyLength());
      event.writeBody(out);
    }
    Wire.putOptional(
        page.cursors(),
        cursors ->
            IntStream.range(0, page.events().size())
                .forEach(event -> cursors.apply(event).write(out)),
        out);
  }

  /** Writes a value's number, and says whether it is new. */
  private static <T> boolean number(T value, Map<T, Integer> numbers, ByteSink out) {
    int next = numbers.size();
    Integer earlier = numbers.putIfAbsent(value, next);
    out.putVarint(earlier == null ? next : earlier);
    return earlier == null;
  }

  private void writeSchema(TableSchema schema, Set<Long> known, ByteSink out) {
    Packet packet = packets.computeIfAbsent(schema, Packet::ofSchema);
    packet.write(known.contains(packet.fingerprint()), out);
  }
}
