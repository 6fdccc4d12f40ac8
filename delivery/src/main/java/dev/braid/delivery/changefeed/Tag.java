package dev.braid.delivery.changefeed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.braid.core.BraidException;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.Position;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.time.Hlc;
import dev.braid.core.wire.Packet;
import dev.braid.core.wire.Wire;
import java.util.BitSet;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * What a {@link ChangefeedReader} needs beyond a message's JSON. It travels in a header, which
 * other consumers ignore.
 */
sealed interface Tag {
  String HEADER = "braid";
  int FORMAT = 1;

  /** Tells one changefeed's messages from another's. */
  long feed();

  Hlc timestamp();

  /** Of a row. The schema has its types, and the names of its key's columns. */
  record Change(
      long feed,
      Hlc timestamp,
      long lsn,
      String partition,
      Operation operation,
      Origin origin,
      BitSet changed,
      Packet schema)
      implements Tag {}

  /**
   * Of a resolved message, which comes after all rows up to its timestamp and before all others.
   *
   * @param partitions how many of its topic's get rows
   * @param next the feed's topic that follows its own by name, or else the first. Whoever follows
   *     these links finds every topic that has a row up to this timestamp.
   * @param source the stream's beginning, which names it
   */
  record Mark(
      long feed, Hlc timestamp, int partitions, boolean compacted, String next, Position source)
      implements Tag {}

  static long feedOf(Position position) {
    return Hashing.farmHashFingerprint64()
        .hashString(position.parts().get(0).identity(), UTF_8)
        .asLong();
  }

  default Header toHeader() {
    ByteSink out = new ByteSink(256);
    out.put(FORMAT);
    out.putFixed(feed(), Long.BYTES);
    out.putVarint(timestamp().value());
    Wire.putFlag(this instanceof Mark, out);
    if (this instanceof Mark mark) {
      out.putVarint(mark.partitions);
      Wire.putFlag(mark.compacted, out);
      out.putText(mark.next);
      mark.source.write(out);
    } else if (this instanceof Change change) {
      out.putVarint(change.lsn);
      out.putText(change.partition);
      out.putText(change.operation.name());
      out.putText(change.origin.name());
      Wire.putAll(Longs.asList(change.changed.toLongArray()), out::putVarint, out);
      change.schema.write(false, out);
    }
    return new RecordHeader(HEADER, out.toArray());
  }

  /**
   * Reads a header's value.
   *
   * @param schemas the packets that have been read, by their fingerprints
   */
  static Tag read(byte[] bytes, Map<Long, Packet> schemas) {
    ByteCursor in = new ByteCursor(bytes, 0);
    int format = in.unsignedByte();
    if (format != FORMAT) {
      throw new BraidException(
          "The changefeed's messages have format "
              + format
              + ", and this release of Braid reads format "
              + FORMAT
              + ". Upgrade Braid.");
    }
    long feed = in.fixed(Long.BYTES);
    Hlc timestamp = new Hlc(in.varint());
    return Wire.flag(in)
        ? new Mark(feed, timestamp, in.count(), Wire.flag(in), in.text(), Position.read(in))
        : new Change(
            feed,
            timestamp,
            in.varint(),
            in.text(),
            Operation.valueOf(in.text()),
            Origin.valueOf(in.text()),
            BitSet.valueOf(Longs.toArray(Wire.list(in::varint, in))),
            schema(in, schemas));
  }

  private static Packet schema(ByteCursor in, Map<Long, Packet> schemas) {
    return schemas.computeIfAbsent(
        ByteCursor.signed(in.array(), in.position(), Long.BYTES),
        fingerprint ->
            Packet.read(
                in,
                unsent -> {
                  throw new IllegalArgumentException("The schema is missing.");
                },
                sent -> sent));
  }
}
