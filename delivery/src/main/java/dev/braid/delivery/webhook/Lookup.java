package dev.braid.delivery.webhook;

import dev.braid.core.ChangeEvent;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.time.Hlc;
import dev.braid.reactor.ChangeStream;
import java.time.Instant;
import reactor.core.publisher.Mono;

/**
 * Finds an event again that is too large to store, wherever a second reading would put it.
 *
 * @param partition the one that it was read from, which a split may since have closed
 * @param end the checkpoint once it is accepted
 */
record Lookup(String id, Hlc timestamp, String partition, boolean late, Position end) {
  static Lookup of(ChangeEvent event, Position end) {
    return new Lookup(event.id(), event.timestamp(), event.partitionId(), event.isLate(), end);
  }

  /**
   * The event as it was first read. It is empty if compaction has removed it, and for a snapshot's.
   */
  Mono<ChangeEvent> in(ChangeStream stream) {
    Instant time = timestamp.toInstant();
    return stream
        .from(Start.at(time))
        .until(time.plusMillis(1))
        .events()
        .filter(event -> event.id().equals(id))
        .next()
        .map(event -> asFirstRead((PackedEvent) event))
        // Reading on from the checkpoint tells whether anything that is owed has expired.
        .onErrorComplete(ChangesExpiredException.class);
  }

  private ChangeEvent asFirstRead(PackedEvent event) {
    byte[] body = event.body();
    PackedEvent first =
        new PackedEvent(
            event.shape(), partition, event.version(), event.lsn(), body, 0, body.length);
    return late ? first.late() : first;
  }

  void write(ByteSink out) {
    out.putText(id);
    out.putVarint(timestamp.value());
    out.putText(partition);
    out.put(late ? 1 : 0);
    end.write(out);
  }

  static Lookup read(ByteCursor in) {
    return new Lookup(
        in.text(), new Hlc(in.varint()), in.text(), in.unsignedByte() != 0, Position.read(in));
  }
}
