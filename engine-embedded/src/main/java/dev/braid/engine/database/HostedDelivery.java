package dev.braid.engine.database;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.delivery.DeliveryStatus.State;
import dev.braid.core.group.Groups;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.ChangeSourceProvider;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One stream's delivery, from the engine's start or its CREATE until the engine's stop or its DROP.
 */
final class HostedDelivery {
  private static final System.Logger LOG = System.getLogger(HostedDelivery.class.getName());

  private final Engine engine;
  private final Capture stream;
  private volatile DeliveryProvider.@Nullable Handle handle;

  /** Why it could not be started. That is not stored, as the next run may not have the problem. */
  private volatile @Nullable String problem;

  HostedDelivery(Engine engine, Capture stream) {
    this.engine = engine;
    this.stream = stream;
  }

  static DeliveryProvider provider() {
    return ServiceLoader.load(DeliveryProvider.class, HostedDelivery.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.NOT_SUPPORTED.exception(
                    "Delivery needs dev.braid:braid-delivery, which is not on the class path. Add that dependency, or run the database with the braid command."));
  }

  /**
   * As {@link #start}, but a failure only shows in the status, and the stream keeps its changes.
   */
  void tryToStart() {
    try {
      start(true);
    } catch (EngineException e) {
      LOG.log(
          Level.WARNING,
          "The stream "
              + stream.name()
              + " keeps its changes, but does not deliver them. "
              + e.getMessage());
    }
  }

  /** Opens it, and has it deliver unless it is paused, has halted or has finished. */
  void start() {
    start(false);
  }

  private void start(boolean patient) {
    Capture now = current();
    try {
      DeliveryProvider.Handle known = handle == null ? create() : handle;
      handle = known;
      known.open(patient);
      if (!now.paused() && requireNonNull(now.delivery()).end() == null) {
        known.resume();
      }
      problem = null;
    } catch (RuntimeException | LinkageError e) {
      EngineException failure =
          e instanceof EngineException own
              ? own
              : ErrorCode.INVALID_ARGUMENT.exception(
                  e instanceof BraidException
                      ? String.valueOf(e.getMessage())
                      : "The delivery cannot start: " + e,
                  e);
      problem = failure.getMessage();
      throw failure;
    }
  }

  private DeliveryProvider.Handle create() {
    DeliveryProvider provider = provider();
    ChangeSource source = openSource();
    try {
      // Whoever had the lease ran in an engine that is gone.
      new Groups(
              source.checkpoints(),
              List.of(source.open(stream.name(), Set.of())),
              new SplittableRandom())
          .vacate(DeliveryProvider.GROUP);
    } catch (SQLException e) {
      throw EngineException.of(e);
    }
    Position start =
        new Position(
            List.of(
                new Position.Part(
                    stream.name(),
                    stream.identity(),
                    Progress.from(Cursor.after(stream.begins())))));
    return provider.create(
        new DeliveryProvider.Hosting(
            stream.name(),
            requireNonNull(stream.delivery()).options(),
            source,
            start,
            engine.location.directory(),
            this::onEnd));
  }

  private ChangeSource openSource() {
    for (ChangeSourceProvider sources :
        ServiceLoader.load(ChangeSourceProvider.class, HostedDelivery.class.getClassLoader())) {
      if (sources.accepts(engine.ownUrl)) {
        return sources.open(engine.ownUrl);
      }
    }
    throw ErrorCode.NOT_SUPPORTED.exception(
        "The engine's jar has lost its META-INF/services. Merge those files when you shade it.");
  }

  private void onEnd(DeliveryStatus end) {
    engine.define(step -> step.save(step.catalog().coverage(stream).capture().ended(end)));
    if (end.state() == State.FINISHED) {
      engine.captures.of(stream).hold(DeliveryProvider.GROUP, null);
    }
  }

  DeliveryStatus status() {
    Capture now = current();
    DeliveryStatus end = requireNonNull(now.delivery()).end();
    DeliveryProvider.Handle known = handle;
    if (end != null) {
      return end;
    } else if (problem != null) {
      return new DeliveryStatus(State.HALTED, problem);
    }
    DeliveryStatus status = known == null ? new DeliveryStatus(State.PAUSED, null) : known.status();
    // It is also paused for a moment while it is started, or restarted by a RESUME.
    return status.state() == State.PAUSED && !now.paused()
        ? new DeliveryStatus(State.STANDBY, status.lastError())
        : status;
  }

  /** Whether it is at work, with no failure, on changes that have been committed. */
  boolean isCatchingUp() {
    DeliveryProvider.Handle known = handle;
    State state = status().state();
    if (known == null || (state != State.RUNNING && state != State.STANDBY)) {
      return false;
    }
    Position reached = known.position();
    if (reached == null) {
      return true;
    }
    Progress progress = reached.parts().get(0).progress();
    return progress.inSnapshot()
        || engine.captures.of(stream).lsns().firstAfter(progress.low()) != null;
  }

  void pause() {
    DeliveryProvider.Handle known = handle;
    if (known != null) {
      known.pause();
    }
  }

  void close(boolean dropped) {
    DeliveryProvider.Handle known = handle;
    try {
      if (known != null) {
        known.close(dropped);
      }
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "The delivery of " + stream.name() + " did not end cleanly.", e);
    }
  }

  private Capture current() {
    return engine.timeline.catalog().coverage(stream).capture();
  }
}
