package dev.braid.server.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.lineage.Restore;
import dev.braid.core.schema.TableName;
import dev.braid.engine.database.Database;
import dev.braid.engine.group.Consumption;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;

/** One stream, read by the SDK for clients that count in lsns. */
final class ServedStream {
  private static final Duration PAUSE_CHECK = Duration.ofSeconds(1);

  /** Events in commit order, and the point up to which there are no others. */
  record Stretch(List<ChangeEvent> events, Cursor end) {}

  /** Where reading goes on after an lsn, and how many events before that point are gone unread. */
  record Resumption(Cursor cursor, long lost, long oldestLsn) {}

  private final Database database;
  private final Consumption consumption;
  private final Position.Part part;
  private final ChangeStream changes;
  private final Scheduler threads;

  /** Finds a stream by the name in a request. It blocks, as do the methods that give no Flux. */
  ServedStream(Database database, Braid braid, Exchange exchange) {
    TableName name;
    try {
      name = TableName.parseStream(exchange.name());
    } catch (IllegalArgumentException e) {
      throw Refusal.malformed(String.valueOf(e.getMessage()));
    }
    this.database = database;
    this.consumption = Consumption.of(database, name);
    this.part = consumption.after(0).parts().get(0);
    this.changes = braid.stream(name.sql());
    this.threads = exchange.threads();
  }

  TableName name() {
    return part.stream();
  }

  /**
   * A short word that differs from that of a namesake, for URLs. It outlasts a restore, after which
   * the lsns tell what was lost.
   */
  String edition() {
    return HexFormat.of()
        .toHexDigits(Hashing.sha256().hashString(Restore.original(identity()), UTF_8).asLong());
  }

  /** Reads an lsn that a client has had, and refuses one that only a namesake could have given. */
  long seenLsn(String text, String place) {
    long lsn = StreamRoutes.lsn(text, place);
    if (lsn > 0 && lsn <= consumption.priorLsn()) {
      throw new StreamReplacedException(name(), identity());
    }
    return lsn;
  }

  /** Differs from that of a namesake. */
  String identity() {
    return part.identity();
  }

  Consumption consumption() {
    return consumption;
  }

  /** The point after every commit so far. */
  Cursor head() {
    return Cursor.after(database.resolved());
  }

  /** Asks until no event has left meanwhile, so that the count and the cursor meet exactly. */
  Resumption resume(long lsn) {
    while (true) {
      long lost = consumption.lostAfter(lsn);
      Resumption found =
          new Resumption(cursor(consumption.after(lsn)), lost, consumption.oldestLsn());
      if (consumption.lostAfter(lsn) == lost) {
        return found;
      }
    }
  }

  /** The changes after a cursor, for ever. */
  Flux<Stretch> follow(Cursor after) {
    return stretches(from(after));
  }

  /**
   * The changes after a cursor that are committed now. It ends early if the stream is paused, and
   * otherwise with a stretch that reaches the head.
   */
  Flux<Stretch> backlog(Cursor after) {
    return Flux.defer(
            () -> {
              Stretch rest = new Stretch(List.of(), head());
              Flux<Long> paused =
                  Flux.interval(PAUSE_CHECK)
                      .onBackpressureDrop()
                      .publishOn(threads)
                      .filter(tick -> isPaused());
              return isPaused()
                  ? Flux.empty()
                  : stretches(from(after).untilNow()).concatWithValues(rest).takeUntilOther(paused);
            })
        .subscribeOn(threads);
  }

  private boolean isPaused() {
    return consumption.summary().paused();
  }

  private ChangeStream from(Cursor after) {
    return changes.from(Start.after(new Position(List.of(part.with(Progress.from(after))))));
  }

  private static Flux<Stretch> stretches(ChangeStream changes) {
    return changes
        .batches()
        .filter(batch -> batch.size() > 0)
        .map(batch -> new Stretch(batch.events(), cursor(batch.position())));
  }

  private static Cursor cursor(Position position) {
    return position.parts().get(0).progress().low();
  }
}
