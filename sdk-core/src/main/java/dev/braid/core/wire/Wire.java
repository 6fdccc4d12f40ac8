package dev.braid.core.wire;

import dev.braid.core.BraidException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.type.DataType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The binary form of calls and replies. A change to any part of it needs a new media type. */
public final class Wire {
  /** What the media types of all versions start with. */
  public static final String MEDIA_FAMILY = "application/vnd.braid.";

  public static final String MEDIA_TYPE = MEDIA_FAMILY + "v1";
  public static final int MAX_REQUEST_BYTES = 64 << 20;

  /** A reply that stays open says something this often. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /** A connection that should bring something, and does not for this long, is taken for dead. */
  public static final Duration SILENCE = Duration.ofSeconds(5);

  /**
   * The status of a reply to a call that takes longer than a heartbeat. Its body is heartbeats, a
   * {@link #SIGNAL}, the call's own status in two bytes, and the call's own body.
   */
  public static final int LATE = 202;

  /** In a reply that stays open, the byte that only shows the server to be alive. */
  public static final byte ALIVE = 0;

  /** In a reply that stays open, the byte that the client waits for. */
  public static final byte SIGNAL = 1;

  private Wire() {}

  /**
   * Runs what reads a server's reply, and does nothing else.
   *
   * @throws BraidException if the bytes make no sense to it
   */
  public static <T extends @Nullable Object> T reply(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (RuntimeException e) {
      throw new BraidException(
          "The server's reply cannot be read. Check that both sides run the same release of Braid, and any proxy on the way.",
          e);
    }
  }

  public static void putFlag(boolean flag, ByteSink out) {
    out.put(flag ? 1 : 0);
  }

  public static boolean flag(ByteCursor in) {
    return in.unsignedByte() != 0;
  }

  public static <T> void putOptional(@Nullable T value, Consumer<T> writer, ByteSink out) {
    putFlag(value != null, out);
    if (value != null) {
      writer.accept(value);
    }
  }

  public static <T> @Nullable T optional(Supplier<T> reader, ByteCursor in) {
    return flag(in) ? reader.get() : null;
  }

  public static <T extends @Nullable Object> void putAll(
      Collection<T> values, Consumer<T> writer, ByteSink out) {
    out.putVarint(values.size());
    values.forEach(writer);
  }

  /** The list grows as it is read, so a false count claims no memory. */
  public static <T extends @Nullable Object> List<T> list(Supplier<T> reader, ByteCursor in) {
    List<T> values = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      values.add(reader.get());
    }
    return values;
  }

  public static void putName(TableName name, ByteSink out) {
    out.putText(name.schema());
    out.putText(name.name());
  }

  public static TableName name(ByteCursor in) {
    return new TableName(in.text(), in.text());
  }

  public static void putColumn(Column column, ByteSink out) {
    out.putVarint(column.id());
    out.putText(column.family());
    out.putText(column.name());
    out.putText(column.type().toString());
    out.putVarint(column.keyPosition() + 1L);
    putFlag(column.descending(), out);
  }

  public static Column column(ByteCursor in) {
    return new Column(
        in.count(), in.text(), in.text(), DataType.parse(in.text()), in.count() - 1, flag(in));
  }
}
