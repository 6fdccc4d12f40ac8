package dev.braid.core.lineage;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.time.Hlc;
import java.time.Instant;

/**
 * A point in the events of a partition. All events before {@code timestamp} lie behind it, and of
 * those at {@code timestamp}, the ones numbered up to {@code sequence}.
 *
 * @param sequence the lsn on the engine; {@link #COMPLETE} if all events at the timestamp lie
 *     behind
 * @param state what else a source needs to go on from here, in a versioned form of its own, such as
 *     the last key of a snapshot; empty for nothing
 */
public record Cursor(Hlc timestamp, long sequence, Phase phase, String state)
    implements Comparable<Cursor> {
  public static final long COMPLETE = Long.MAX_VALUE;

  /** How much of a partition's life lies behind a cursor. */
  public enum Phase {
    READING,
    /** Drained, so its children may start, but still watched for late events. */
    LINGERING,
    /** Nothing more will come. */
    ENDED
  }

  /** The point after every event at or before a timestamp. */
  public static Cursor after(Hlc timestamp) {
    return at(timestamp, COMPLETE);
  }

  /** The point before every event of an instant's millisecond. */
  public static Cursor before(Instant instant) {
    return after(Hlc.endOf(Hlc.millisOf(instant) - 1));
  }

  public static Cursor at(Hlc timestamp, long sequence) {
    return new Cursor(timestamp, sequence, Phase.READING, "");
  }

  /** The newest timestamp whose events all lie behind this cursor. */
  public Hlc resolved() {
    return sequence == COMPLETE ? timestamp : new Hlc(timestamp.value() - 1);
  }

  /** Whether the event with this timestamp and number lies behind this cursor. */
  public boolean covers(long eventTimestamp, long eventSequence) {
    return eventTimestamp < timestamp.value()
        || (eventTimestamp == timestamp.value() && eventSequence <= sequence);
  }

  /** Whether the partition's children may start. They have no event at or before the timestamp. */
  public boolean isDrained() {
    return phase != Phase.READING;
  }

  public Cursor ended() {
    return new Cursor(timestamp, sequence, Phase.ENDED, "");
  }

  /** Appends the bytes of the stored form. */
  @SuppressWarnings("EnumOrdinal") // The order of the phases is part of the format.
  public void write(ByteSink out) {
    out.putVarint(timestamp.value());
    out.putVarint(sequence);
    out.put(phase.ordinal());
    out.putText(state);
  }

  /** Reads what {@link #write} wrote. */
  @SuppressWarnings("EnumOrdinal")
  public static Cursor read(ByteCursor in) {
    return new Cursor(
        new Hlc(in.varint()), in.varint(), Phase.values()[in.unsignedByte()], in.text());
  }

  /** Orders by timestamp and sequence alone. */
  @Override
  public int compareTo(Cursor other) {
    int order = timestamp.compareTo(other.timestamp);
    return order != 0 ? order : Long.compare(sequence, other.sequence);
  }
}
