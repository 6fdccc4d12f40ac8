package dev.braid.engine.database;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.delivery.DeliveryStatus.State;
import dev.braid.core.schema.TableName;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.error.EngineException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps the deliveries that run in step with the catalog. Its monitor orders all that starts or
 * stops one.
 */
final class Deliveries {
  /**
   * How long a database that is closing lets its deliveries send what is committed. The rest waits
   * for its next run.
   */
  private static final Duration CATCH_UP = Duration.ofSeconds(2);

  private static final Duration POLL = Duration.ofMillis(5);

  private final Engine engine;
  private final Map<TableName, HostedDelivery> byStream = new ConcurrentHashMap<>();

  Deliveries(Engine engine) {
    this.engine = engine;
  }

  synchronized void start() {
    for (Capture stream : engine.timeline.catalog().streams()) {
      if (stream.delivery() != null) {
        add(stream).tryToStart();
      }
    }
  }

  HostedDelivery add(Capture stream) {
    HostedDelivery delivery = new HostedDelivery(engine, stream);
    byStream.put(stream.name(), delivery);
    return delivery;
  }

  DeliveryStatus status(TableName stream) {
    HostedDelivery delivery = byStream.get(stream);
    return delivery == null ? new DeliveryStatus(State.STANDBY, null) : delivery.status();
  }

  /** Drops a stream by some DDL, with its delivery at rest. */
  synchronized void drop(TableName stream, Runnable ddl) {
    HostedDelivery delivery = byStream.get(stream);
    if (delivery == null) {
      ddl.run();
      return;
    }
    atRest(delivery, ddl);
    byStream.remove(stream);
    delivery.close(true);
  }

  /**
   * Ends a stream's delivery, runs some DDL, and starts the one that the stream then has. If that
   * cannot start, the DDL is undone. After any failure the old one goes on.
   */
  synchronized void replace(TableName stream, Runnable ddl, Runnable undo) {
    requireNonNull(byStream.get(stream)).close(false);
    try {
      ddl.run();
      HostedDelivery next = renew(stream);
      try {
        next.start();
      } catch (EngineException e) {
        next.close(false);
        undo.run();
        throw e;
      }
    } catch (EngineException e) {
      renew(stream).tryToStart();
      throw e;
    }
  }

  private HostedDelivery renew(TableName stream) {
    return add(requireNonNull(engine.timeline.catalog().findCapture(stream)));
  }

  /**
   * Pauses or resumes a stream by some DDL. A delivery that waits to retry does so at once when it
   * is resumed.
   */
  synchronized void pause(TableName stream, boolean paused, Runnable ddl) {
    HostedDelivery delivery = byStream.get(stream);
    if (delivery != null && (paused || delivery.status().state() != State.RUNNING)) {
      atRest(delivery, ddl);
    } else {
      ddl.run();
    }
    if (delivery != null && !paused) {
      delivery.start();
    }
  }

  /** If the DDL fails, the delivery goes on. */
  private static void atRest(HostedDelivery delivery, Runnable ddl) {
    delivery.pause();
    try {
      ddl.run();
    } catch (EngineException e) {
      delivery.tryToStart();
      throw e;
    }
  }

  synchronized void stop() {
    long deadline = System.nanoTime() + CATCH_UP.toNanos();
    List<CompletableFuture<?>> stops = new ArrayList<>();
    for (HostedDelivery delivery : byStream.values()) {
      stops.add(
          CompletableFuture.runAsync(
              () -> stop(delivery, deadline),
              task -> new Thread(task, "braid-delivery-stop").start()));
    }
    byStream.clear();
    // A database that cannot be read has nothing to send, and must still close.
    stops.forEach(stop -> stop.exceptionally(failure -> null).join());
  }

  private static void stop(HostedDelivery delivery, long deadline) {
    try {
      while (System.nanoTime() - deadline < 0 && delivery.isCatchingUp()) {
        Uninterruptibles.sleepUninterruptibly(POLL);
      }
    } finally {
      delivery.close(false);
    }
  }
}
