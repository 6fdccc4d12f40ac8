package dev.braid.core.sql.engine;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import dev.braid.core.wire.FeedName;
import dev.braid.core.wire.Packet;
import dev.braid.core.wire.PageWriter;
import dev.braid.core.wire.SourceCall;
import dev.braid.core.wire.Wire;
import java.sql.SQLException;
import java.util.Map;

/**
 * The bytes that {@code FETCH CHANGES} takes and gives. A change stream's events have many shapes,
 * which no one query could show, so whole pages cross as they do over HTTP.
 *
 * <pre>
 * call    the wire's media type, the feed's name, what is asked, its arguments
 * reply   whether changes have expired; then between which instants, or else the answer
 * </pre>
 */
public final class FeedCalls {
  /** Finds the feed that a call names. */
  public interface Feeds {
    Feed open(FeedName name) throws SQLException;
  }

  private static final PageWriter PAGES = new PageWriter();

  private FeedCalls() {}

  static ByteSink call(FeedName feed, SourceCall asked) {
    ByteSink out = new ByteSink(256);
    out.putText(Wire.MEDIA_TYPE);
    feed.write(out);
    out.putText(asked.name());
    return out;
  }

  static void putRead(Read read, ByteSink out) {
    Wire.putAll(read.partitions().keySet(), out::putText, out);
    read.after().write(out);
    out.putVarint(read.upTo().value());
    out.putVarint(read.maxBytes());
  }

  /** The answer in a reply. */
  static ByteCursor answerIn(byte[] reply, FeedName feed) {
    ByteCursor in = new ByteCursor(reply, 0);
    if (Wire.flag(in)) {
      throw new ChangesExpiredException(
          feed.stream(), Hlc.startOf(in.varint()), Hlc.startOf(in.varint()));
    }
    return in;
  }

  /**
   * Replies to a call.
   *
   * @throws IllegalArgumentException or {@link IndexOutOfBoundsException} if it is none
   */
  public static byte[] reply(byte[] call, Feeds feeds) throws SQLException {
    ByteCursor in = new ByteCursor(call, 0);
    checkArgument(in.text().equals(Wire.MEDIA_TYPE));
    Feed feed = feeds.open(FeedName.read(in));
    ByteSink out = new ByteSink(256);
    try {
      Wire.putFlag(false, out);
      switch (SourceCall.valueOf(in.text())) {
        case OPEN -> Wire.putFlag(feed.hasWholeCommits(), out);
        case TABLES -> Wire.putAll(feed.tables(), table -> Wire.putName(table, out), out);
        case NOW -> out.putVarint(feed.now().value());
        case EARLIEST -> feed.earliest().write(out);
        case TOPOLOGY -> Packet.ofPartitions(feed.topology().partitions()).write(false, out);
        case SCHEMAS -> Packet.ofSchemas(feed.schemas()).write(false, out);
        case READ -> {
          Map<String, Partition> partitions =
              Maps.toMap(Wire.list(in::text, in), Partition::unbounded);
          Page page =
              feed.read(new Read(partitions, Cursor.read(in), new Hlc(in.varint()), in.count()));
          PAGES.write(page, PageWriter.readKnown(in), out);
        }
        default -> throw new IllegalArgumentException();
      }
    } catch (ChangesExpiredException gap) {
      out.truncate(0);
      Wire.putFlag(true, out);
      out.putVarint(gap.from().toEpochMilli());
      out.putVarint(gap.to().toEpochMilli());
    }
    return out.toArray();
  }
}
