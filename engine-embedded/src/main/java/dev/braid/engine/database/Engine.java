package dev.braid.engine.database;

import dev.braid.engine.capture.Captures;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.changelog.ChangeLogs;
import dev.braid.engine.commit.Committer;
import dev.braid.engine.commit.Expiries;
import dev.braid.engine.commit.RowUpkeep;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Store;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Fork;
import dev.braid.engine.timeline.Step;
import dev.braid.engine.timeline.Timeline;
import dev.braid.engine.upkeep.Housekeeper;
import dev.braid.engine.upkeep.Partitioner;
import dev.braid.engine.upkeep.Pruner;
import dev.braid.engine.upkeep.Retention;
import dev.braid.engine.view.Views;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** The parts of one running database. */
final class Engine {
  private static final System.Logger LOG = System.getLogger(Engine.class.getName());

  final DatabaseUrl location;

  /** Opens handles for its own deliveries, which do not keep it running. */
  final String ownUrl = "jdbc:braid:own:" + UUID.randomUUID();

  final Deliveries deliveries = new Deliveries(this);
  final Store store;
  final Timeline timeline;
  final ChangeLogs logs;
  final Committer committer;
  final Partitioner partitioner;
  final Captures captures;
  final Views views;
  final Retention retention;
  final Pruner pruner;
  final RowUpkeep rows;
  final Alterations alterations;
  final Housekeeper housekeeper;

  private Engine(DatabaseUrl location, Store store, Clock clock) {
    this.location = location;
    this.store = store;
    timeline = new Timeline(store, clock);
    logs = new ChangeLogs(store, timeline.catalog());
    Expiries expiries = new Expiries(timeline.catalog());
    committer = new Committer(store, timeline, logs, expiries);
    rows = new RowUpkeep(store, timeline, committer, expiries);
    alterations = new Alterations(timeline, committer, rows);
    partitioner = new Partitioner(store, timeline, committer);
    captures = new Captures(store, timeline, committer, logs);
    views = new Views(store, timeline, committer, captures);
    captures.beforeTrim(views::catchUp);
    retention = new Retention(store, timeline, committer, logs, captures);
    pruner = new Pruner(timeline, committer, logs, captures);
    housekeeper =
        new Housekeeper(
            store, timeline, partitioner, retention, pruner, captures, views, rows, expiries);
    for (Table table : timeline.catalog().tables()) {
      if (table.rework() != null) {
        housekeeper.later(() -> alterations.recover(table));
      }
    }
  }

  /** Makes one step of DDL, with all that follows from it. */
  void define(Consumer<Step> change) {
    committer.remove(
        step -> {
          Catalog before = step.catalog();
          change.accept(step);
          for (StreamingView view : step.catalog().views()) {
            if (step.catalog().findCapture(view.stream()) == null) {
              throw ErrorCode.IN_USE.exception(
                  "The view "
                      + view.name()
                      + " reads "
                      + view.stream()
                      + ". Run DROP MATERIALIZED VIEW "
                      + view.name()
                      + " first.");
            }
          }
          if (!step.catalog().equals(before)) {
            Set<Integer> freed = captures.follow(before, step);
            step.whenDurable(() -> freed.forEach(housekeeper::reclaimLater));
          }
        });
  }

  static Engine start(DatabaseUrl location, Clock clock) {
    Path directory = location.directory();
    Store store = directory == null ? Store.inMemory() : Store.open(directory);
    try {
      Fork.ifBackup(store, clock);
      Engine engine = new Engine(location, store, clock);
      engine.housekeeper.start();
      return engine;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /**
   * Lets the commits that are queued finish. What is written on the way out only saves the next run
   * some work.
   */
  void stop() {
    committer.alone(
        () -> {
          try (store) {
            for (Runnable farewell :
                List.<Runnable>of(housekeeper::stop, timeline::close, store::settle)) {
              try {
                farewell.run();
              } catch (EngineException e) {
                LOG.log(
                    System.Logger.Level.WARNING,
                    "A write failed as the database closed. No commit is lost.",
                    e);
              }
            }
          }
        });
  }
}
