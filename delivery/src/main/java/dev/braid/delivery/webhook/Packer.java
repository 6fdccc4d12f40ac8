package dev.braid.delivery.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.event.EventJson;
import dev.braid.delivery.Changes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the changes that are waiting into rounds of requests. It never waits for more to fill a
 * body, so bodies are small while the receiver keeps up, and full when it does not.
 */
final class Packer {
  /**
   * One durable write serves about this much, which is also about what a crash repeats. An event
   * that is larger has a round to itself.
   */
  private static final int ROUND_BYTES = 1 << 20;

  private static final byte[] OPEN = "{\"events\":[".getBytes(UTF_8);
  private static final byte[] CLOSE = "]}".getBytes(UTF_8);

  private final Changes changes;
  private final int maxBodyBytes;
  private final RandomGenerator random;
  private final ByteSink body = new ByteSink(4096);
  private int bodyEvents;
  private @Nullable ChangeEvent lastInBody;

  private final List<Request> round = new ArrayList<>();
  private int roundBytes;

  /** A comma and the next event, or nothing if that has not been written yet. */
  private final JsonBuffer pending = new JsonBuffer();

  private final ByteSink json = pending.bytes();
  private final EventJson writer = new EventJson(pending);

  private @Nullable ChangeBatch batch;
  private Position beforeBatch;
  private int index;

  Packer(Changes changes, Position start, int maxBodyBytes, RandomGenerator random) {
    this.changes = changes;
    this.beforeBatch = start;
    this.maxBodyBytes = maxBodyBytes;
    this.random = random;
  }

  /** The request of one event that a lookup has found. */
  static Request alone(ChangeEvent event, Lookup lookup, RandomGenerator random) {
    JsonBuffer body = new JsonBuffer();
    new EventJson(body.put(OPEN)).write(event);
    return new Request(newId(random), body.put(CLOSE).take(), 1, lookup.end(), lookup);
  }

  /**
   * Makes planned requests again. One that turns out otherwise is a new request. Null if the
   * reading ends first.
   */
  @Nullable List<Request> repeat(List<Plan.Extent> extents) throws InterruptedException {
    List<Request> requests = new ArrayList<>();
    for (Plan.Extent extent : extents) {
      while (bodyEvents < extent.events()) {
        if (hasEvent()) {
          append();
        } else if (!take(changes.next())) {
          return null;
        }
      }
      requests.add(extent.claim(finish()));
    }
    return requests;
  }

  /**
   * Waits for the next round, which is empty if only the position has moved. Null if the reading
   * has ended.
   */
  @Nullable List<Request> next() throws InterruptedException {
    if (roundBytes == 0 && !hasEvent() && !take(changes.next())) {
      return null;
    }
    while (packAhead()) {}
    if (bodyEvents > 0) {
      round.add(finish());
    }
    List<Request> requests = List.copyOf(round);
    round.clear();
    roundBytes = 0;
    return requests;
  }

  /** Adds waiting events to the next round until one more body is full, and says whether one is. */
  @CanIgnoreReturnValue
  boolean packAhead() throws InterruptedException {
    for (; hasWaitingEvent(); append()) {
      int size = encode();
      if (roundBytes > 0 && roundBytes + size > Math.max(ROUND_BYTES, maxBodyBytes)) {
        break;
      }
      if (bodyEvents > 0 && body.size() + size + CLOSE.length > maxBodyBytes) {
        round.add(finish());
        return true;
      }
      roundBytes += size;
    }
    return false;
  }

  /** After the last event that is in a request. */
  Position position() {
    if (batch != null && index == batch.size()) {
      return batch.position();
    }
    return index == 0 ? beforeBatch : requireNonNull(batch).positions().apply(index - 1);
  }

  private boolean hasEvent() {
    return batch != null && index < batch.size();
  }

  private boolean hasWaitingEvent() throws InterruptedException {
    while (!hasEvent()) {
      if (!take(changes.poll(Duration.ZERO))) {
        return false;
      }
    }
    return true;
  }

  private boolean take(@Nullable ChangeBatch next) {
    if (next != null) {
      beforeBatch = position();
      batch = next;
      index = 0;
    }
    return next != null;
  }

  /** Returns the size of the next event. */
  @CanIgnoreReturnValue
  private int encode() {
    if (json.size() == 0) {
      pending.put(',');
      writer.write(requireNonNull(batch).events().get(index));
    }
    return json.size();
  }

  private void append() {
    encode();
    if (bodyEvents++ == 0) {
      body.put(OPEN);
      body.put(json.array(), 1, json.size() - 1);
    } else {
      body.put(json.array(), 0, json.size());
    }
    json.truncate(0);
    lastInBody = requireNonNull(batch).events().get(index++);
  }

  private Request finish() {
    body.put(CLOSE);
    Position end = position();
    boolean huge = bodyEvents == 1 && body.size() > 2 * ROUND_BYTES;
    Request request =
        new Request(
            newId(random),
            body.toArray(),
            bodyEvents,
            end,
            huge ? Lookup.of(requireNonNull(lastInBody), end) : null);
    body.truncate(0);
    bodyEvents = 0;
    return request;
  }

  /** An id is random, since events that are sent again on purpose must not be taken for a retry. */
  private static String newId(RandomGenerator random) {
    byte[] id = new byte[16];
    random.nextBytes(id);
    return "msg_" + HexFormat.of().formatHex(id);
  }
}
