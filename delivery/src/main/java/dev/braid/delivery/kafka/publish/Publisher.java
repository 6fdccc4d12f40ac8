package dev.braid.delivery.kafka.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.Position;
import dev.braid.core.event.PackedEvent;
import dev.braid.delivery.Changes;
import dev.braid.delivery.Outage;
import dev.braid.delivery.Shift;
import dev.braid.delivery.Sink;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a stream exactly once. Each shift, after a takeover or after any failure:
 *
 * <ol>
 *   <li>fences every earlier producer, which settles a commit whose outcome was unknown;
 *   <li>reads the last {@link Receipt}, and checks it against the group's {@link Claim};
 *   <li>looks for {@link LostMarkers};
 *   <li>stores a new claim, which it can only under the lease;
 *   <li>sends what follows, in transactions that each end with a receipt.
 * </ol>
 *
 * The group's checkpoint trails the receipts, and holds back what Kafka does not have yet.
 */
public final class Publisher implements Sink {
  private static final long TRANSACTION_BYTES = 64 << 20;

  /** A transaction commits when it is this old, or no batch has come for the linger. */
  private record Pace(Duration age, Duration linger) {}

  private static final Pace LIVE = new Pace(Duration.ofMillis(100), Duration.ofMillis(3));

  /** A commit drains the producer's pipeline, so a backlog gets few. */
  private static final Pace BULK = new Pace(Duration.ofMillis(500), Duration.ofMillis(50));

  private static final long BULK_BYTES = 1 << 20;

  /** With nothing to send, the position still moves this often, to stay inside retention. */
  private static final long IDLE_RECEIPT = Duration.ofSeconds(5).toNanos();

  private final Brokers brokers;
  private final String destination;
  private final boolean compact;
  private final Messages.Factory messages;
  private final LongSupplier clock = System::nanoTime;
  private final RandomGenerator random = new SecureRandom();

  /**
   * Takes what sends each shift's records.
   *
   * @param destination names the topics, so that deliveries to others are told apart
   * @param compact whether missing topics are created compacted
   */
  public Publisher(
      Brokers brokers, String destination, boolean compact, Messages.Factory messages) {
    this.brokers = brokers;
    this.destination = destination;
    this.compact = compact;
    this.messages = messages;
  }

  @Override
  public void deliver(Shift shift) throws InterruptedException, Outage {
    // Stored first, as Kafka may be down for longer than the group is new.
    if (shift.isFirst()
        && shift.note().length == 0
        && !shift.save(shift.checkpoint(), Claim.ANY.toNote())) {
      return;
    }
    String id = shift.id() + "-" + Hashing.farmHashFingerprint64().hashString(destination, UTF_8);
    try (Cluster cluster = new Cluster(brokers, shift)) {
      PositionLog log = new PositionLog(id, brokers, cluster, shift);
      try (Outlet outlet = new Outlet(cluster, brokers.producer(id), compact, clock.getAsLong())) {
        if (!shift.isOver()) {
          outlet.fence();
          Receipt found = log.last();
          if (!Claim.isMoved(shift.note())) {
            LostMarkers.requireNone(id, cluster, log, outlet, found);
          }
          takeOver(shift, outlet, log, found);
        }
      }
    } catch (KafkaException e) {
      Failures.throwIfRefusal(brokers, e);
      throw new Outage(
          brokers
              + " failed: "
              + Failures.describe(Throwables.getRootCause(e))
              + " If this lasts, check that it is running, and BROKERS and security.protocol.",
          Duration.ZERO,
          e);
    }
  }

  private void takeOver(Shift shift, Outlet outlet, PositionLog log, @Nullable Receipt found)
      throws InterruptedException {
    Position start = Claim.resume(shift.note(), shift.checkpoint(), found, log.name());
    Claim claim =
        new Claim(
            found == null ? Claim.NOBODY : found.writer(), random.nextLong(1, Long.MAX_VALUE));
    if (shift.save(start, claim.toNote())) {
      new Sending(
              shift,
              outlet,
              log,
              new Receipt(claim.writer(), start, found == null ? List.of() : found.topics()))
          .run();
    }
  }

  /** The transactions of one shift. */
  private final class Sending {
    private final Shift shift;
    private final Outlet outlet;
    private final PositionLog log;
    private final Set<String> topics;
    private final long writer;
    private final byte[] note;
    private final Messages out;
    private Position sent;
    private long committedAt;

    Sending(Shift shift, Outlet outlet, PositionLog log, Receipt start) {
      this.shift = shift;
      this.outlet = outlet;
      this.log = log;
      topics = new TreeSet<>(start.topics());
      writer = start.writer();
      note = new Claim(writer, writer).toNote();
      out = messages.create(outlet, start.position(), start.topics());
      sent = start.position();
      committedAt = clock.getAsLong() - IDLE_RECEIPT;
    }

    void run() throws InterruptedException {
      Changes changes = shift.read(sent);
      for (ChangeBatch batch; !out.endsAt(sent) && (batch = changes.next()) != null; ) {
        long begun = clock.getAsLong();
        do {
          write(batch);
        } while ((batch = more(changes, begun)) != null);
        if (outlet.bytes() > 0 || begun - committedAt >= IDLE_RECEIPT) {
          commit();
        }
      }
      out.end();
      if (outlet.bytes() > 0 || out.endsAt(sent)) {
        commit();
      }
    }

    /** The next batch, if it is to join the open transaction. */
    private @Nullable ChangeBatch more(Changes changes, long begun) throws InterruptedException {
      Pace pace = outlet.bytes() < BULK_BYTES ? LIVE : BULK;
      boolean full =
          outlet.bytes() >= TRANSACTION_BYTES || clock.getAsLong() - begun >= pace.age().toNanos();
      return full || out.endsAt(sent) ? null : changes.poll(pace.linger());
    }

    /** A change that cannot be delivered halts the stream just before itself. */
    private void write(ChangeBatch batch) throws InterruptedException {
      for (int i = 0; i < batch.size(); i++) {
        try {
          out.write((PackedEvent) batch.events().get(i));
        } catch (BraidException e) {
          sent = i == 0 ? sent : batch.positions().apply(i - 1);
          commit();
          throw e;
        }
      }
      out.after(batch);
      sent = batch.position();
    }

    private void commit() {
      topics.addAll(outlet.recentTopics());
      log.write(new Receipt(writer, sent, List.copyOf(topics)), outlet);
      committedAt = clock.getAsLong();
      outlet.commit(committedAt);
      shift.delivered(sent, note);
    }
  }
}
