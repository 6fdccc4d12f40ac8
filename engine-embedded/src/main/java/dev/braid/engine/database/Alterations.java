package dev.braid.engine.database;

import dev.braid.core.time.Hlc;
import dev.braid.engine.commit.Committer;
import dev.braid.engine.commit.RowUpkeep;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.table.Rework;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Timeline;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * Changes a table's columns and properties while it is in use. One that has to visit the rows does
 * so in small commits, and returns when it has. A table has one alteration at a time.
 */
final class Alterations {
  private final Timeline timeline;
  private final Committer committer;
  private final RowUpkeep rows;
  private final Map<Integer, Object> turns = new ConcurrentHashMap<>();

  Alterations(Timeline timeline, Committer committer, RowUpkeep rows) {
    this.timeline = timeline;
    this.committer = committer;
    this.rows = rows;
  }

  /**
   * Makes a change, and the {@link Rework} that it leaves on the table. A backfill that fails is
   * taken back before its failure is thrown.
   *
   * @param change is given the table and a new timestamp
   */
  void alter(Table known, BiFunction<Table, Hlc, Table> change) {
    synchronized (turnOf(known)) {
      finish(known);
      replace(known, change);
      finish(known);
    }
  }

  /** Finishes what a crash or a failure of the disk has cut short. */
  void recover(Table known) {
    alter(known, (table, now) -> table);
  }

  void forget(Table dropped) {
    turns.remove(dropped.id());
  }

  private Object turnOf(Table table) {
    return turns.computeIfAbsent(table.id(), id -> new Object());
  }

  private void finish(Table known) {
    Table table = timeline.catalog().current(known);
    if (table.rework() instanceof Rework.Backfill backfill) {
      fill(table, backfill);
    } else if (table.rework() != null) {
      rows.rework(table);
      replace(table, Table::reworked);
    }
  }

  private void fill(Table table, Rework.Backfill backfill) {
    try {
      rows.rework(table);
      replace(
          table,
          (current, now) -> {
            backfill.requireSound();
            return current.reworked(now);
          });
    } catch (EngineException e) {
      replace(
          table, (current, now) -> current.withRework(new Rework.Retraction(backfill.columns())));
      finish(table);
      throw e;
    }
  }

  private void replace(Table known, BiFunction<Table, Hlc, Table> change) {
    committer.remove(
        step -> {
          Table table = step.catalog().current(known);
          Table changed = change.apply(table, new Hlc(step.nextTimestamp()));
          if (!changed.equals(table)) {
            step.save(changed);
          }
        });
  }
}
