package dev.braid.delivery;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.delivery.DeliveryStatus.State;
import dev.braid.core.group.GroupInfo;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * A stream on its way to an {@link Output}. It is a consumer group with one active member: it holds
 * its changes back until they are delivered, resumes where it was, and stands by while a namesake
 * runs. Thread-safe. Its threads do not keep the JVM alive.
 *
 * <pre>{@code
 * try (Delivery delivery = Delivery.start(braid.stream("orders_cdc"), "billing", Webhook.to(url, secret))) {
 *   delivery.terminated().block();
 * }
 * }</pre>
 */
public final class Delivery implements AutoCloseable {
  static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

  private final Site site;
  private final Output output;
  private final UnaryOperator<ConsumerGroup> settings;
  private final Consumer<DeliveryStatus> onEnd;
  private @Nullable Sink sink;
  private volatile @Nullable Run run;
  private volatile boolean stopped;

  Delivery(
      Site site,
      Output output,
      UnaryOperator<ConsumerGroup> settings,
      Consumer<DeliveryStatus> onEnd) {
    this.site = site;
    this.output = output;
    this.settings = settings;
    this.onEnd = onEnd;
  }

  /**
   * Starts to deliver, and blocks until the group is stored. A new group begins at the stream's
   * start.
   *
   * @throws BraidException for an unknown stream, say, or an output that needs transactions on
   *     Phoenix
   */
  public static Delivery start(ChangeStream stream, String group, Output output) {
    return start(stream, group, output, UnaryOperator.identity());
  }

  /**
   * As {@link #start(ChangeStream, String, Output)}, with a group's {@code checkpoints} or {@code
   * lease} set.
   */
  public static Delivery start(
      ChangeStream stream, String group, Output output, UnaryOperator<ConsumerGroup> settings) {
    Delivery delivery =
        new Delivery(
            new Site(stream, group, null),
            output,
            settings,
            end -> {
              if (end.state() == State.HALTED) {
                Run.LOG.log(
                    Level.ERROR,
                    "The delivery to " + output.target() + " has halted: " + end.lastError());
              }
            });
    try {
      delivery.resume();
    } catch (RuntimeException e) {
      delivery.close();
      throw e;
    }
    return delivery;
  }

  /** If it is patient, what the sink cannot occupy now is left to its tries. */
  @CanIgnoreReturnValue
  synchronized Sink open(boolean patient) {
    checkState(!stopped, "The delivery to %s was stopped. Start a new one.", output.target());
    if (sink == null) {
      try {
        sink = output.open(site);
        sink.occupy();
      } catch (Outage e) {
        if (!patient || sink == null) {
          throw new BraidException(Run.describe(e), e);
        }
      } catch (IOException e) {
        throw new BraidException("The delivery to " + output.target() + " cannot start: " + e, e);
      }
    }
    return sink;
  }

  /**
   * Goes on after a halt or a pause, with the change that it stopped before. It blocks and fails as
   * {@code start} does.
   */
  public synchronized void resume() {
    Run last = run;
    if (last != null && !last.outcome().isDone() && !stopped) {
      return;
    }
    if (output.needsTransactions() && !requireNonNull(site.stream().hasTransactions().block())) {
      throw new BraidException(
          "The delivery to "
              + output.target()
              + " needs whole transactions, which Phoenix and a filtered or compacted stream cannot give."
              + " Deliver by a webhook or to Kafka, or from a stream of the engine with neither INCLUDE nor COMPACTION.");
    }
    ChangeStream stream = output.prepare(site.stream());
    Run next = new Run(site, stream, output, open(false), onEnd);
    next.start(group(stream));
    run = next;
  }

  /** A turn has no events or lag of its own for a worker's meters to show. */
  private ConsumerGroup group(ChangeStream stream) {
    return settings.apply(stream.group(site.group()).meters(new CompositeMeterRegistry()));
  }

  /** Blocks until nothing more is being sent, and lets a namesake take over. */
  public void pause() {
    end(State.PAUSED, STOP_TIMEOUT);
  }

  synchronized void end(State state, Duration timeout) {
    Run last = run;
    if (last != null) {
      last.end(state, timeout);
      var unused = last.outcome().join();
    }
  }

  public DeliveryStatus status() {
    Run last = run;
    DeliveryStatus status = last == null ? new DeliveryStatus(State.PAUSED, null) : last.status();
    return stopped && status.state() == State.PAUSED
        ? new DeliveryStatus(State.STOPPED, status.lastError())
        : status;
  }

  @Nullable Position position() {
    Run last = run;
    return last == null ? null : last.position();
  }

  /** The age of the oldest change after the group's checkpoint; zero if there is none. */
  public Mono<Duration> lag() {
    return group(site.stream()).info().map(GroupInfo::lag);
  }

  /**
   * Completes when it is paused or stopped or has finished, and fails with the cause when it halts.
   * After a {@link #resume}, ask again.
   */
  public Mono<Void> terminated() {
    Run last = run;
    return last == null ? Mono.empty() : last.terminated();
  }

  /**
   * Blocks while it finishes what it has started, for at most so long, stores its checkpoint and
   * closes the output.
   */
  public synchronized void stop(Duration timeout) {
    stopped = true;
    end(State.STOPPED, timeout);
    Sink open = sink;
    sink = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      throw new BraidException(
          "The delivery to " + output.target() + " did not close cleanly: " + e, e);
    }
  }

  /** A {@link #stop} of ten seconds. */
  @Override
  public void close() {
    stop(STOP_TIMEOUT);
  }
}
