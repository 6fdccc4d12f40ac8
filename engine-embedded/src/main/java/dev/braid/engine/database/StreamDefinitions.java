package dev.braid.engine.database;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.CatalogRecords;
import dev.braid.engine.catalog.StreamOptions;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.commit.RowScan;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.timeline.Step;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The DDL of change streams and their views. Each call takes effect at once and durably. */
public final class StreamDefinitions {
  private final Engine engine;

  StreamDefinitions(Engine engine) {
    this.engine = engine;
  }

  /** Starts or ends the capture of the whole database, unless it is so already. */
  public void captureDatabase(boolean on) {
    if (on) {
      engine.define(
          step -> {
            if (step.catalog().findCapture(TableName.ALL) == null) {
              add(TableName.ALL, null, StreamOptions.NONE, step);
            }
          });
    } else {
      drop(TableName.ALL, true);
    }
  }

  /** With null for the tables, it covers every table, present and future. */
  public void create(
      TableName name, @Nullable List<Table> tables, StreamOptions options, boolean ifNotExists) {
    engine.define(
        step -> {
          Capture existing = step.catalog().findCapture(name);
          if (ifNotExists && existing != null && !existing.isCdcObject()) {
            return;
          }
          step.catalog().requireUnused(name);
          Set<Integer> ids =
              tables == null
                  ? null
                  : ImmutableSet.copyOf(
                      Lists.transform(tables, table -> step.catalog().current(table).id()));
          add(name, ids, options, step);
        });
  }

  private void add(
      TableName name, @Nullable Set<Integer> tables, StreamOptions options, Step step) {
    step.save(
        Capture.stream(
            CatalogRecords.takeId(engine.store, step.batch()),
            name,
            new Hlc(step.nextMillisecond()),
            step.lsn(),
            tables,
            options));
  }

  /**
   * A change stream's groups go with it. Those of the database's capture stay, as do a CDC
   * object's, and so fail when it is back rather than skip what lay between.
   */
  public void drop(TableName name, boolean ifExists) {
    engine.define(
        step -> {
          if (ifExists && step.catalog().findCapture(name) == null) {
            return;
          }
          Capture stream = stream(name, step);
          if (stream.isChangeStream()) {
            deleteGroups(stream, step);
          }
          step.remove(stream);
        });
  }

  private void deleteGroups(Capture stream, Step step) {
    Table groups = step.catalog().findTable(Capture.GROUPS);
    if (groups != null) {
      Transaction deletes = engine.committer.begin();
      try (RowScan rows =
          deletes.scan(
              groups, List.of(groups.keys().startingWith(List.of(stream.name().sql()))), false)) {
        for (TableRow row = rows.next(); row != null; row = rows.next()) {
          deletes.delete(groups, row.key());
        }
      }
      engine.committer.commitWithin(step, deletes);
    }
  }

  public void pause(TableName name, boolean paused) {
    engine.define(step -> step.save(stream(name, step).paused(paused)));
  }

  private static Capture stream(TableName name, Step step) {
    Capture stream = step.catalog().findCapture(name);
    if (stream == null || stream.isCdcObject()) {
      throw ErrorCode.TABLE_UNDEFINED.exception(
          stream == null
              ? "There is no change stream named " + name + ". SHOW CHANGE STREAMS lists them."
              : name + " is a CDC object, and this needs a change stream.");
    }
    return stream;
  }

  /** Makes a view that starts at the oldest event of its stream. */
  public void createView(
      TableName name, Capture stream, Stmt.Select query, String sql, boolean ifNotExists) {
    engine
        .captures
        .of(stream)
        .fromOldest(
            from ->
                engine.define(
                    step -> {
                      if (!ifNotExists || step.catalog().findView(name) == null) {
                        step.catalog().requireUnused(name);
                        engine.views.create(
                            name, sql, query, step.catalog().coverage(stream), from, step);
                      }
                    }));
  }

  public void dropView(TableName name, boolean ifExists) {
    engine.define(
        step -> {
          StreamingView view = step.catalog().findView(name);
          if (view != null) {
            step.remove(view);
            step.whenDurable(() -> engine.housekeeper.reclaimLater(view.id()));
          } else if (!ifExists) {
            throw ErrorCode.TABLE_UNDEFINED.exception(
                "There is no view named " + name + ". Check the name, or write IF EXISTS.");
          }
        });
  }
}
