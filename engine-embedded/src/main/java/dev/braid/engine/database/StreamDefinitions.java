package dev.braid.engine.database;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.CatalogRecords;
import dev.braid.engine.catalog.StreamDelivery;
import dev.braid.engine.catalog.StreamOptions;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.commit.RowScan;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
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
              add(TableName.ALL, null, StreamOptions.NONE, null, step);
            }
          });
    } else {
      drop(TableName.ALL, true);
    }
  }

  /** With null for the tables, it covers every table, present and future. */
  public void create(
      TableName name, @Nullable List<Table> tables, StreamOptions options, boolean ifNotExists) {
    define(name, tables, options, null, ifNotExists);
  }

  /** Checks the options of a delivery. */
  public DeliveryProvider.Declaration declare(Map<String, String> options) {
    return declare(options, name -> Location.START);
  }

  /** A failure points at the place of its option. */
  public DeliveryProvider.Declaration declare(
      Map<String, String> options, Function<String, Location> places) {
    try {
      return HostedDelivery.provider().declare(options);
    } catch (BraidException e) {
      EngineException failure =
          (e instanceof DeliveryProvider.UnknownOption
                  ? ErrorCode.NOT_SUPPORTED
                  : ErrorCode.INVALID_ARGUMENT)
              .exception(String.valueOf(e.getMessage()), e);
      throw e instanceof DeliveryProvider.WrongOption wrong
          ? failure.at(places.apply(wrong.option()))
          : failure;
    }
  }

  /** Makes a stream that delivers, unless its delivery cannot start, and says whether it is new. */
  public boolean create(
      TableName name,
      @Nullable List<Table> tables,
      StreamOptions options,
      DeliveryProvider.Declaration delivery,
      boolean ifNotExists) {
    if (delivery.needsTransactions() && !options.hasWholeCommits()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A "
              + delivery.kind()
              + " delivery needs whole transactions. Leave out INCLUDE and COMPACTION.");
    }
    synchronized (engine.deliveries) {
      Capture made =
          define(
              name,
              tables,
              options,
              new StreamDelivery(
                  delivery.kind(), delivery.target(), delivery.options(), delivery.since(), null),
              ifNotExists);
      try {
        if (made != null) {
          engine.deliveries.add(made).start();
        }
      } catch (EngineException e) {
        drop(name, true);
        throw e;
      }
      return made != null;
    }
  }

  /** Makes a stream that delivers, named by a stem and the first number that is free. */
  public TableName createNumbered(
      String stem, @Nullable List<Table> tables, DeliveryProvider.Declaration delivery) {
    synchronized (engine.deliveries) {
      for (int number = 1; ; number++) {
        TableName name = new TableName("", stem + "_" + number);
        if (!engine.timeline.catalog().isUsed(name)
            && create(name, tables, StreamOptions.NONE, delivery, true)) {
          return name;
        }
      }
    }
  }

  public DeliveryStatus deliveryStatus(TableName name) {
    return engine.deliveries.status(name);
  }

  /** Null if it was there already. */
  @CanIgnoreReturnValue
  private @Nullable Capture define(
      TableName name,
      @Nullable List<Table> tables,
      StreamOptions options,
      @Nullable StreamDelivery delivery,
      boolean ifNotExists) {
    AtomicReference<@Nullable Capture> made = new AtomicReference<>();
    engine.define(
        step -> {
          Capture existing = step.catalog().findCapture(name);
          if (ifNotExists && existing != null && !existing.isCdcObject()) {
            requireNoNamesake(existing, tables, step.catalog());
            return;
          }
          step.catalog().requireUnused(name);
          Set<Integer> ids =
              tables == null
                  ? null
                  : ImmutableSet.copyOf(
                      Lists.transform(tables, table -> step.catalog().current(table).id()));
          made.set(add(name, ids, options, delivery, step));
        });
    return made.get();
  }

  /**
   * A script that drops and creates a table, and then its stream IF NOT EXISTS, would otherwise
   * succeed and capture nothing.
   */
  private static void requireNoNamesake(
      Capture existing, @Nullable List<Table> wanted, Catalog catalog) {
    Set<Integer> listed = existing.tables();
    if (wanted == null
        || listed == null
        || listed.stream().allMatch(id -> catalog.findTable(id) != null)) {
      return;
    }
    for (Table table : wanted) {
      if (!existing.covers(table)) {
        throw ErrorCode.TABLE_EXISTS.exception(
            "The stream "
                + existing.name()
                + " exists, but is on a table that was dropped, and does not capture today's "
                + table.name()
                + ". Drop the stream first, or choose another name.");
      }
    }
  }

  @CanIgnoreReturnValue
  private Capture add(
      TableName name,
      @Nullable Set<Integer> tables,
      StreamOptions options,
      @Nullable StreamDelivery delivery,
      Step step) {
    Capture stream =
        Capture.stream(
                CatalogRecords.takeId(engine.store, step.batch()),
                name,
                // It is in the stream's identity, by which Kafka tells the databases of a fleet
                // apart.
                new Hlc(step.nextRareTimestamp()),
                delivery == null || delivery.since() == null ? step.lsn() : 0,
                tables,
                options)
            .delivering(delivery)
            .through(engine.timeline.restores());
    if (!stream.begins().equals(stream.created())) {
      step.catalog().storedTables().stream()
          .filter(stream::covers)
          .forEach(table -> requireCaptured(table, stream.begins(), step.catalog()));
    }
    step.save(stream);
    return stream;
  }

  /** What another capture still shows cannot be deleted before this step is durable. */
  private void requireCaptured(Table table, Hlc after, Catalog catalog) {
    Hlc kept =
        catalog.capturesOf(table).isEmpty() ? null : engine.captures.unneeded(table, catalog);
    if (kept == null || kept.compareTo(after) > 0) {
      throw ErrorCode.CHANGES_EXPIRED.exception(
          "The changes of "
              + table.name()
              + " after "
              + after
              + " are not all there: "
              + (kept == null
                  ? "no stream or CDC object captures that table"
                  : "it has those after " + kept)
              + ". Give a later cursor, or leave it out to start with the rows as they are.");
    }
  }

  /**
   * A change stream's groups go with it. Those of the database's capture stay, as do a CDC
   * object's, and so fail when it is back rather than skip what lay between.
   */
  public void drop(TableName name, boolean ifExists) {
    engine.deliveries.drop(name, () -> remove(name, ifExists));
  }

  private void remove(TableName name, boolean ifExists) {
    engine.define(
        step -> {
          if (ifExists && step.catalog().findCapture(name) == null) {
            return;
          }
          Capture stream = stream(name, step.catalog());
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

  /**
   * Gives a stream's delivery other values for some options, named in upper case. It keeps its
   * progress, and any halt. If it cannot start with them, it goes on as it was.
   */
  public void setOptions(
      TableName name, Map<String, String> changed, Function<String, Location> places) {
    synchronized (engine.deliveries) {
      StreamDelivery old = stream(name, engine.timeline.catalog()).delivery();
      if (old == null) {
        throw ErrorCode.NOT_SUPPORTED.exception(
            "The stream "
                + name
                + " has no delivery, and only a delivery's options can be changed. Create another stream.");
      } else if (changed.keySet().stream().anyMatch(StreamOptions.NAMES::contains)) {
        throw ErrorCode.NOT_SUPPORTED.exception(
            "Only the options of a delivery can be changed, and not "
                + String.join(", ", StreamOptions.NAMES)
                + ". Create another stream.");
      }
      Map<String, String> options = new LinkedHashMap<>();
      old.options().forEach((option, value) -> options.put(option.toUpperCase(Locale.ROOT), value));
      options.putAll(changed);
      DeliveryProvider.Declaration next = declare(options, places);
      if (!next.kind().equals(old.kind()) || !Objects.equals(next.since(), old.since())) {
        throw ErrorCode.NOT_SUPPORTED.exception(
            "A delivery's kind and its cursor cannot be changed. Create another stream.");
      }
      StreamDelivery changedTo =
          new StreamDelivery(next.kind(), next.target(), next.options(), old.since(), null);
      engine.deliveries.replace(name, () -> redirect(name, changedTo), () -> redirect(name, old));
    }
  }

  private void redirect(TableName name, StreamDelivery to) {
    engine.define(
        step -> {
          Capture stream = stream(name, step.catalog());
          step.save(stream.delivering(to.ended(requireNonNull(stream.delivery()).end())));
        });
  }

  /** Resuming also ends a halt of its delivery. */
  public void pause(TableName name, boolean paused) {
    engine.deliveries.pause(
        name,
        paused,
        () ->
            engine.define(
                step -> {
                  Capture stream = stream(name, step.catalog()).paused(paused);
                  step.save(
                      !paused && stream.isDeliveredBy(DeliveryProvider.GROUP)
                          ? stream.ended(null)
                          : stream);
                }));
  }

  private static Capture stream(TableName name, Catalog catalog) {
    Capture stream = catalog.findCapture(name);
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
