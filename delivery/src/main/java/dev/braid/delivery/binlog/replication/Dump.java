package dev.braid.delivery.binlog.replication;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.braid.delivery.binlog.event.Event;
import dev.braid.delivery.binlog.event.EventType;
import dev.braid.delivery.binlog.file.BinlogFiles;
import dev.braid.delivery.binlog.file.EventReader;
import dev.braid.delivery.binlog.file.Place;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;

/** Sends one client the events from a position on, as they are published. */
final class Dump {
  private static final Duration NO_HEARTBEAT = Duration.ofDays(1);

  private final BinlogFiles files;
  private final Packets packets;
  private final Variables variables;
  private final Request.Events request;

  Dump(BinlogFiles files, Packets packets, Variables variables, Request.Events request) {
    this.files = files;
    this.packets = packets;
    this.variables = variables;
    this.request = request;
  }

  /** Returns at the end of the binlog, unless the client follows it. */
  void run() throws IOException, InterruptedException, Refusal {
    if (!variables.takesChecksums()) {
      throw unreadable(
          "The events have checksums. Say that the client knows of them, with SET @master_binlog_checksum = @@global.binlog_checksum.");
    }
    int newest = Queries.end(files).file();
    Integer file =
        request.file().isEmpty()
            ? Iterables.getFirst(files.numbers(), null)
            : Place.numberOf(request.file());
    if (file == null || file > newest) {
      throw unreadable("The binlog has no such file. SHOW BINARY LOGS lists those that it has.");
    }
    boolean more = send(new Place(file, request.offset()), variables.expectsFirstChecksum());
    for (int next = file + 1; more; next++) {
      more = send(new Place(next, Place.FIRST_EVENT), true);
    }
    packets.write(Replies.eof());
  }

  /** Sends the rest of a file, and says whether another follows. */
  private boolean send(Place from, boolean firstChecksum)
      throws IOException, InterruptedException, Refusal {
    try (EventReader events = open(from)) {
      Place end = Queries.end(files);
      long start = find(from, events, limit(from, end, events));
      send(Event.artificialRotate(from.fileName(), start), 0, firstChecksum);
      if (start > Place.FIRST_EVENT) {
        // With no position, so that the client does not go back.
        send(Event.formatDescription(0), 0, true);
      }
      events.seek(start);
      while (true) {
        for (long limit = limit(from, end, events); events.end() < limit; ) {
          next(from, events, limit);
          packets.write(
              1L + events.length(),
              out -> {
                out.write(0);
                events.copyTo(out);
              });
        }
        if (end.file() > from.file()) {
          if (!events.is(EventType.ROTATE)) {
            throw damaged(from, events);
          }
          return true;
        }
        if (!request.follow()) {
          return false;
        }
        end = awaitMore(end);
      }
    }
  }

  private EventReader open(Place from) throws IOException, Refusal {
    try {
      return files.read(from.file());
    } catch (FileNotFoundException e) {
      throw unreadable(
          "The file "
              + from.fileName()
              + " has been purged, so changes that the client has not read are gone. Make its copy anew.");
    }
  }

  private static long limit(Place in, Place end, EventReader events) throws IOException {
    return end.file() == in.file() ? end.offset() : events.size();
  }

  /**
   * Walks to the position, as bytes inside a row can look like an event. Rows are of no use without
   * their table map, nor the end of a file without the name of the next, so those are sent again.
   */
  private static long find(Place from, EventReader events, long limit) throws IOException, Refusal {
    while (events.end() < Math.min(from.offset(), limit)) {
      next(from, events, limit);
    }
    if (events.end() != from.offset()) {
      throw unreadable(
          "No event begins at " + from + ". Resume from a position that this binlog has given.");
    }
    boolean again =
        events.length() > 0 && (events.is(EventType.TABLE_MAP) || events.is(EventType.ROTATE));
    return again ? events.end() - events.length() : events.end();
  }

  private static void next(Place in, EventReader events, long limit) throws IOException, Refusal {
    if (!events.next(limit)) {
      throw damaged(in, events);
    }
  }

  private Place awaitMore(Place known) throws IOException, InterruptedException {
    Duration heartbeat = variables.heartbeat();
    while (true) {
      packets.flush();
      Place end =
          requireNonNull(files.awaitEnd(known, heartbeat == null ? NO_HEARTBEAT : heartbeat));
      if (!end.equals(known)) {
        return end;
      }
      if (heartbeat != null) {
        send(Event.heartbeat(known.fileName()), known.offset(), true);
      }
    }
  }

  private void send(Event event, long nextPosition, boolean checksum) throws IOException {
    packets.write(
        1L + event.length() - (checksum ? 0 : Event.CHECKSUM_BYTES),
        out -> {
          out.write(0);
          event.writeTo(out, nextPosition, checksum);
        });
  }

  private static Refusal damaged(Place in, EventReader events) {
    return unreadable(
        "The binlog is damaged at " + new Place(in.file(), events.end()) + ". Restore that file.");
  }

  private static Refusal unreadable(String message) {
    return Refusal.Code.CANNOT_READ_BINLOG.because(message);
  }
}
