package dev.braid.delivery.binlog.event;

import static dev.braid.delivery.binlog.event.MysqlBytes.putInt;
import static dev.braid.delivery.binlog.event.MysqlBytes.putTerminated;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.time.Hlc;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The events that begin and end a group, which is a transaction or one change of a table's shape.
 * The last event of each has its commit timestamp as its XID, so a file itself says how far it has
 * followed the stream.
 */
public final class Groups {
  private static final int SUPPRESS_USE = 0x08;
  private static final int VARIABLE_CHARSET = 4;
  private static final int VARIABLE_XID = 17;
  private static final int VARIABLES_LENGTH_OFFSET = Event.HEADER_BYTES + 11;
  private static final int PLAIN_VARIABLES_BYTES = 7;
  private static final int XID_VARIABLE_BYTES = 9;
  private static final int QUERY_XID_OFFSET =
      VARIABLES_LENGTH_OFFSET + 2 + PLAIN_VARIABLES_BYTES + 1;

  private Groups() {}

  static Event begin(Hlc commit) {
    return query(commit, "", "BEGIN", false);
  }

  static Event xid(Hlc commit) {
    Event event = new Event(EventType.XID, Event.seconds(commit), 0);
    putInt(commit.value(), 8, event.bytes);
    return event;
  }

  /** Statements name their database themselves, and the event names it too for those who filter. */
  static Event query(Hlc commit, String database, String sql, boolean last) {
    Event event = new Event(EventType.QUERY, Event.seconds(commit), last ? 0 : SUPPRESS_USE);
    ByteSink out = event.bytes;
    putInt(0, 8, out); // The thread, and the time that it took.
    out.put(database.getBytes(UTF_8).length);
    putInt(0, 2, out); // No error.
    putInt(PLAIN_VARIABLES_BYTES + (last ? XID_VARIABLE_BYTES : 0), 2, out);
    out.put(VARIABLE_CHARSET);
    for (int i = 0; i < 3; i++) { // Of the client, the connection and the server.
      putInt(MysqlType.UTF8, 2, out);
    }
    if (last) {
      // MariaDB stops reading the variables at this one, so it comes last.
      out.put(VARIABLE_XID);
      putInt(commit.value(), 8, out);
    }
    putTerminated(database, out);
    out.put(sql.getBytes(UTF_8));
    return event;
  }

  /**
   * The timestamp of the group that an event ends, or null. It takes the event's first bytes,
   * little-endian.
   */
  public static @Nullable Hlc endedBy(ByteBuffer event) {
    int type = event.get(Event.TYPE_OFFSET);
    if (type == EventType.XID.code()) {
      return new Hlc(event.getLong(Event.HEADER_BYTES));
    }
    return type == EventType.QUERY.code()
            && event.getShort(VARIABLES_LENGTH_OFFSET) > PLAIN_VARIABLES_BYTES
        ? new Hlc(event.getLong(QUERY_XID_OFFSET))
        : null;
  }
}
