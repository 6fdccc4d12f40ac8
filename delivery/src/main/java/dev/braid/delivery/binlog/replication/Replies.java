package dev.braid.delivery.binlog.replication;

import static dev.braid.delivery.binlog.event.MysqlBytes.putInt;
import static dev.braid.delivery.binlog.event.MysqlBytes.putPacked;
import static dev.braid.delivery.binlog.event.MysqlBytes.putTerminated;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteSink;
import dev.braid.delivery.binlog.event.Event;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The payloads that the server sends, apart from events. */
final class Replies {
  private static final int LONG_PASSWORD = 0x1;
  private static final int LONG_FLAG = 0x4;
  private static final int CAPABILITIES =
      LONG_PASSWORD
          | LONG_FLAG
          | Request.CONNECT_WITH_DB
          | Request.PROTOCOL_41
          | Request.SECURE_CONNECTION
          | Request.PLUGIN_AUTH;
  private static final int UTF8_GENERAL = 45;
  private static final int AUTOCOMMIT = 2;
  private static final int VAR_STRING = 0xFD;
  private static final int NULL = 0xFB;

  private Replies() {}

  private static ByteSink startingWith(int first) {
    ByteSink out = new ByteSink(128);
    out.put(first);
    return out;
  }

  static ByteSink greeting(int connection, String scramble) {
    ByteSink out = startingWith(10);
    putTerminated(Event.SERVER_VERSION, out);
    putInt(connection, 4, out);
    putTerminated(scramble.substring(0, 8), out);
    putInt(CAPABILITIES, 2, out);
    out.put(UTF8_GENERAL);
    putInt(AUTOCOMMIT, 2, out);
    putInt(CAPABILITIES >>> 16, 2, out);
    out.put(scramble.length() + 1);
    out.put(new byte[10]);
    putTerminated(scramble.substring(8), out);
    putTerminated(Account.METHOD, out);
    return out;
  }

  /** Asks a client that began with another method for the one that there is. */
  static ByteSink switchMethod(String scramble) {
    ByteSink out = startingWith(0xFE);
    putTerminated(Account.METHOD, out);
    putTerminated(scramble, out);
    return out;
  }

  static ByteSink ok() {
    ByteSink out = startingWith(0);
    putInt(0, 2, out); // No rows and no generated key.
    putInt(AUTOCOMMIT, 4, out);
    return out;
  }

  static ByteSink eof() {
    ByteSink out = startingWith(0xFE);
    putInt(0, 2, out);
    putInt(AUTOCOMMIT, 2, out);
    return out;
  }

  static ByteSink error(Refusal refusal) {
    ByteSink out = startingWith(0xFF);
    putInt(refusal.code.number, 2, out);
    out.put(("#" + refusal.code.state + refusal.getMessage()).getBytes(UTF_8));
    return out;
  }

  /** A result set, all of whose columns are text. */
  static List<ByteSink> table(
      List<String> columns, List<? extends List<? extends @Nullable String>> rows) {
    ByteSink count = new ByteSink(4);
    putPacked(columns.size(), count);
    List<ByteSink> payloads = new ArrayList<>(List.of(count));
    columns.forEach(name -> payloads.add(column(name)));
    payloads.add(eof());
    rows.forEach(row -> payloads.add(row(row)));
    payloads.add(eof());
    return payloads;
  }

  private static ByteSink column(String name) {
    ByteSink out = row(List.of("def", "", "", "", name, ""));
    out.put(12); // The length of what follows.
    putInt(UTF8_GENERAL, 2, out);
    putInt(1024, 4, out);
    out.put(VAR_STRING);
    putInt(0, 5, out); // Flags, decimals and a filler.
    return out;
  }

  private static ByteSink row(List<? extends @Nullable String> values) {
    ByteSink out = new ByteSink(64);
    for (String value : values) {
      if (value == null) {
        out.put(NULL);
      } else {
        putPacked(value.getBytes(UTF_8), out);
      }
    }
    return out;
  }
}
