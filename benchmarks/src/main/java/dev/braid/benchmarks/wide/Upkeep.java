package dev.braid.benchmarks.wide;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.path.Handover;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Start;
import dev.braid.core.jdbc.Sql;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.Worker;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Paths on which the engine itself does the work. */
final class Upkeep {
  private static final int STEPS = 20;

  private Upkeep() {}

  static void expiry(Trial trial) throws Exception {
    String table = trial.site.create(trial.load);
    trial.site.execute("ALTER TABLE " + table + " SET TTL = 3600");
    Writer.PREPARED.write(trial.site.url, table, trial.load, 1);
    change(
        trial,
        table,
        () -> {
          trial.site.skipAhead(Duration.ofHours(2));
          trial.site.execute("ALTER TABLE " + table + " COMPACT");
        },
        event -> event.operation() == Operation.TTL_DELETE);
  }

  static void backfill(Trial trial) throws Exception {
    statement(
        trial,
        "ALTER TABLE %s ADD twice BIGINT USING stamp * 2",
        event -> after(event, "twice") == 2 * after(event, "stamp"));
  }

  static void updateAll(Trial trial) throws Exception {
    statement(trial, "UPDATE %s SET qty = qty + 0", event -> event.operation() == Operation.UPDATE);
  }

  static void deleteAll(Trial trial) throws Exception {
    statement(trial, "DELETE FROM %s", event -> event.operation() == Operation.DELETE);
  }

  private static long after(ChangeEvent event, String column) {
    return requireNonNull(event.after()).getLong(column);
  }

  private static void statement(Trial trial, String sql, Predicate<ChangeEvent> expected)
      throws Exception {
    String table = trial.ownTable();
    change(trial, table, () -> trial.site.execute(sql.replace("%s", table)), expected);
  }

  /** The work must give an event for each row, with the load's columns as they were. */
  private static void change(
      Trial trial, String table, Report.Timed work, Predicate<ChangeEvent> expected)
      throws Exception {
    trial.measure(trial.load.keys(), work);
    Digest digest = trial.digest();
    trial.site.braid().stream(table + "_cdc")
        .untilNow()
        .events()
        .skip(trial.load.events())
        .doOnNext(event -> checkState(expected.test(event), "An event is wrong."))
        .doOnNext(digest::add)
        .blockLast();
    digest.requireFrom(trial.load.firstStanding());
    trial.site.execute("DROP TABLE " + table);
  }

  /** A stream applies its option while it is written to, so the writing is timed with it. */
  static Trial.Body writeThrough(Function<Load, String> option) {
    return trial -> through(trial, option.apply(trial.load), true);
  }

  static Trial.Body readThrough(Function<Load, String> option) {
    return trial -> through(trial, option.apply(trial.load), false);
  }

  /** The option must leave just the newest event of each key. */
  private static void through(Trial trial, String option, boolean timesWriting) throws Exception {
    String table = trial.site.create(trial.load);
    String stream = trial.site.name();
    trial.site.execute(
        "CREATE CHANGE STREAM " + stream + " ON " + table + " WITH (" + option + ")");
    Digest digest = trial.digest();
    Report.Timed write =
        () -> {
          Writer.PREPARED.write(trial.site.url, table, trial.load, 1);
          trial.site.execute("ALTER TABLE " + table + " COMPACT");
        };
    Report.Timed read =
        () ->
            trial.site.braid().stream(stream).untilNow().events().doOnNext(digest::add).blockLast();
    if (timesWriting) {
      trial.measure(trial.load.events(), write);
      read.run();
    } else {
      write.run();
      trial.measure(trial.load.keys(), read);
    }
    digest.requireFrom(trial.load.firstStanding());
    trial.site.execute("DROP CHANGE STREAM " + stream, "DROP TABLE " + table);
  }

  /** A new view catches up, and is read once. */
  static Trial.Body view(String groupedBy) {
    return trial -> {
      String table = trial.table();
      long events = trial.load.events();
      try (Sql sql = trial.site.sql()) {
        trial.measure(
            events,
            () -> {
              sql.update(
                  "CREATE MATERIALIZED VIEW v STREAMING AS SELECT "
                      + groupedBy
                      + ", COUNT(*) AS n, SUM(stamp) AS stamps FROM "
                      + table
                      + "_cdc GROUP BY "
                      + groupedBy);
              sql.list("SELECT n FROM v LIMIT 1", row -> 1);
            });
        List<Long> sums =
            sql.first(
                "SELECT SUM(n), SUM(stamps) FROM v",
                row -> List.of(row.getLong(1), row.getLong(2)));
        checkState(List.of(events, events * (events - 1) / 2).equals(sums), "The view is wrong.");
        sql.update("DROP MATERIALIZED VIEW v");
      }
    };
  }

  /** A few more steps at the end of a lineage, each until a worker has its children. */
  static void reshaping(Trial trial) throws Exception {
    String table = trial.table();
    ChangeStream stream = trial.site.braid().stream(table + "_cdc");
    int before = partitions(stream);
    Worker worker =
        Handover.join(
            stream.from(Start.now()).group(trial.site.name()), event -> {}, 1 + trial.size % 2);
    trial.measure(
        STEPS,
        () -> {
          for (int step = trial.size; step < trial.size + STEPS; step++) {
            trial.site.execute(Writer.reshape(table, step));
            Handover.awaitLeases(worker, 2 - step % 2);
          }
        });
    worker.stop(Duration.ofSeconds(5)).block();
    checkState(partitions(stream) == before + STEPS / 2 * 3, "Steps are missing.");
  }

  static int partitions(ChangeStream stream) {
    return requireNonNull(stream.topology().blockFirst()).partitions().size();
  }
}
