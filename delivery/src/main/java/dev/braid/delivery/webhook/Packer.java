package dev.braid.delivery.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.EventJson;
import dev.braid.delivery.Changes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.json.JsonMapper;

/**
 * Cuts the changes that are waiting into request bodies. It never waits for more to fill one, so
 * bodies are small while the receiver keeps up and full when it does not.
 *
 * <p>An event that is too large to store goes in a round and a body of its own. Its id comes from
 * the event's id and a stored salt, and so is the same when it is read again.
 */
final class Packer {
  private static final byte[] OPEN = "{\"events\":[".getBytes(UTF_8);
  private static final byte[] CLOSE = "]}".getBytes(UTF_8);

  /** One durable write serves about this much, which is also the most that a crash repeats. */
  private static final int ROUND_BYTES = 512 << 10;

  private static final int STORED_EVENT_BYTES = 1 << 20;

  private final Changes changes;
  private final int maxBodyBytes;
  private final RandomGenerator random;
  private final ByteSink body = new ByteSink(4096);
  private final ByteSink json = new ByteSink(4096);
  private final JsonGenerator generator = JsonMapper.shared().createGenerator(new ToSink(json));
  private final EventJson writer = new EventJson(generator);
  private @Nullable ChangeBatch batch;
  private @Nullable Position beforeBatch;

  /** The next event of the batch, whose JSON is in {@link #json} unless that is empty. */
  private int index;

  Packer(Changes changes, int maxBodyBytes, RandomGenerator random) {
    this.changes = changes;
    this.maxBodyBytes = maxBodyBytes;
    this.random = random;
    // In an array, each event but the first is written after a comma. The null stands in for that
    // first.
    generator.writeStartArray().writeNull().flush();
    json.truncate(0);
  }

  /**
   * Waits for the round after another, which may have no requests. Null if none will come in this
   * shift.
   */
  @Nullable Round next(Round last) throws InterruptedException {
    if (!hasEvent()) {
      ChangeBatch first = changes.next();
      if (first == null) {
        return null;
      }
      take(first);
    }
    List<Request> requests = new ArrayList<>();
    for (int bytes = 0;
        bytes < Math.max(ROUND_BYTES, maxBodyBytes) && (hasEvent() || takeWaiting()); ) {
      ChangeEvent event = encode();
      if (json.size() > STORED_EVENT_BYTES) {
        if (bytes > 0) {
          break;
        }
        append();
        String id =
            Request.id(
                Hashing.sha256()
                    .newHasher()
                    .putLong(last.salt())
                    .putString(event.id(), UTF_8)
                    .hash()
                    .asBytes());
        return new Round(List.of(finish(id)), position(last), random.nextLong());
      }
      if (body.size() > 0 && body.size() + json.size() + CLOSE.length > maxBodyBytes) {
        requests.add(finish(newId()));
      }
      bytes += json.size();
      append();
    }
    if (body.size() > 0) {
      requests.add(finish(newId()));
    }
    return new Round(requests, position(last), last.salt());
  }

  /** Whether a round is one of an event that is too large to store. */
  static boolean isUnstored(Round round, Round last) {
    return round.salt() != last.salt();
  }

  private boolean hasEvent() {
    return batch != null && index < batch.size();
  }

  private void take(ChangeBatch next) {
    beforeBatch = batch == null ? null : batch.position();
    batch = next;
    index = 0;
  }

  /** Takes batches until one has events, if it need not wait for that. */
  private boolean takeWaiting() throws InterruptedException {
    for (ChangeBatch next; !hasEvent() && (next = changes.poll(Duration.ZERO)) != null; ) {
      take(next);
    }
    return hasEvent();
  }

  /** After the last event that was appended. */
  private Position position(Round last) {
    ChangeBatch current = requireNonNull(batch);
    if (index == current.size()) {
      return current.position();
    }
    return index > 0
        ? current.positions().apply(index - 1)
        : Objects.requireNonNullElse(beforeBatch, last.end());
  }

  private ChangeEvent encode() {
    ChangeEvent event = requireNonNull(batch).events().get(index);
    if (json.size() == 0) {
      writer.write(event);
      generator.flush();
    }
    return event;
  }

  private void append() {
    int comma = body.size() == 0 ? 1 : 0;
    if (comma == 1) {
      body.put(OPEN);
    }
    body.put(json.array(), comma, json.size() - comma);
    json.truncate(0);
    index++;
  }

  private Request finish(String id) {
    body.put(CLOSE);
    Request request = new Request(id, body.toArray());
    body.truncate(0);
    return request;
  }

  private String newId() {
    byte[] bits = new byte[16];
    random.nextBytes(bits);
    return Request.id(bits);
  }

  private static final class ToSink extends java.io.OutputStream {
    private final ByteSink sink;

    ToSink(ByteSink sink) {
      this.sink = sink;
    }

    @Override
    public void write(int value) {
      sink.put(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      sink.put(bytes, offset, length);
    }
  }
}
