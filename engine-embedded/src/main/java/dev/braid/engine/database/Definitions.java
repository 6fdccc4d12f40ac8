package dev.braid.engine.database;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.Scope;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.CatalogRecords;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.ColumnDefinition;
import dev.braid.engine.table.Table;
import dev.braid.engine.table.TableDefinition;
import dev.braid.engine.timeline.Step;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * DDL. Each call takes effect at once and durably, and returns false if its flag made it do
 * nothing.
 */
public final class Definitions {
  private final Engine engine;

  Definitions(Engine engine) {
    this.engine = engine;
  }

  @CanIgnoreReturnValue
  public boolean createTable(TableDefinition definition, boolean ifNotExists) {
    return define(
        step -> {
          if (ifNotExists && step.catalog().findTable(definition.name()) != null) {
            return false;
          }
          step.catalog().requireUnused(definition.name());
          Table table =
              Table.create(
                  CatalogRecords.takeId(engine.store, step.batch()),
                  definition,
                  changeOfTables(step));
          table.regions().open().forEach(region -> region.save(table.id(), step.batch()));
          return save(table, step);
        });
  }

  @CanIgnoreReturnValue
  public boolean dropTable(TableName name, boolean ifExists) {
    return define(
        step -> {
          if (ifExists && step.catalog().findTable(name) == null) {
            return false;
          }
          Table table = step.catalog().table(name);
          step.whenDurable(() -> engine.alterations.forget(table));
          return save(table.droppedAt(changeOfTables(step)), step);
        });
  }

  /** Returns once the rows have their values. If it throws, the columns are gone again. */
  public void addColumns(TableName name, List<ColumnDefinition> columns, boolean ifNotExists) {
    if (columns.stream().anyMatch(column -> column.keyPosition() >= 0)) {
      throw ErrorCode.NOT_SUPPORTED.exception(
          "The primary key of "
              + name
              + " cannot be given another column. Copy the rows to a new table.");
    }
    alter(
        name,
        (table, now) -> {
          List<ColumnDefinition> added =
              columns.stream()
                  .filter(
                      column ->
                          !ifNotExists
                              || table.schema().columns().stream().noneMatch(column::names))
                  .toList();
          return added.isEmpty() ? table : table.withColumns(List.of(), added, now);
        });
  }

  /** Drops columns that the caller found in the table's schema, and which may have gone since. */
  public void dropColumns(TableName name, List<Column> found, boolean ifExists) {
    alter(
        name,
        (table, now) -> {
          List<Column> columns =
              ifExists ? found.stream().filter(table.schema().columns()::contains).toList() : found;
          columns.forEach(column -> requireDroppable(table, column));
          return columns.isEmpty() ? table : table.withColumns(columns, List.of(), now);
        });
  }

  private static void requireDroppable(Table table, Column column) {
    if (!table.schema().columns().contains(column)) {
      throw ErrorCode.COLUMN_UNDEFINED.exception(
          "The table "
              + table.name()
              + " has no column "
              + column.label()
              + " any more. Leave it out.");
    }
    if (column.isKey()) {
      throw ErrorCode.KEY_COLUMN_FIXED.exception(
          column.label()
              + " is in the primary key of "
              + table.name()
              + ", and cannot be dropped. Copy the rows to a new table.");
    }
  }

  /** With a new TTL, it returns once every row follows it. */
  public void setProperties(TableName name, Map<String, String> properties) {
    alter(name, (table, now) -> table.withProperties(properties));
  }

  private void alter(TableName name, BiFunction<Table, Hlc, Table> change) {
    engine.alterations.alter(engine.timeline.catalog().table(name), change);
  }

  @CanIgnoreReturnValue
  public boolean createCdc(
      String name,
      TableName on,
      Set<Scope> include,
      Map<String, String> properties,
      boolean ifNotExists) {
    return define(
        step -> {
          Table table = step.catalog().table(on);
          TableName cdcName = new TableName(on.schema(), name);
          if (ifNotExists && step.catalog().findCdc(cdcName) != null) {
            return false;
          }
          Cdc existing = table.cdc();
          if (existing != null) {
            throw ErrorCode.CDC_EXISTS.exception(
                "The table "
                    + on
                    + " already has a CDC object, "
                    + existing.name()
                    + ". Read that one, or drop it first.");
          }
          step.catalog().requireUnused(cdcName);
          Cdc cdc =
              new Cdc(
                  cdcName,
                  table.id(),
                  on,
                  Sets.immutableEnumSet(include),
                  ImmutableMap.copyOf(properties),
                  new Hlc(step.nextMillisecond()),
                  step.lsn(),
                  null,
                  engine.timeline.restores().suffix());

          return save(table.withCdc(cdc), step);
        });
  }

  @CanIgnoreReturnValue
  public boolean dropCdc(String name, TableName on, boolean ifExists) {
    return define(
        step -> {
          Cdc cdc = step.catalog().findCdc(new TableName(on.schema(), name));
          if (cdc == null || !cdc.table().equals(on)) {
            if (ifExists) {
              return false;
            }
            throw (cdc == null ? ErrorCode.TABLE_UNDEFINED : ErrorCode.WRONG_TABLE)
                .exception(
                    "There is no CDC object named "
                        + name
                        + " on "
                        + on
                        + ". Check both names, or write DROP CDC IF EXISTS.");
          }
          Table table = step.catalog().table(on);

          return save(table.withoutCdc(now(step)), step);
        });
  }

  @CanIgnoreReturnValue
  private boolean define(Predicate<Step> change) {
    AtomicBoolean changed = new AtomicBoolean();
    engine.define(step -> changed.set(change.test(step)));
    return changed.get();
  }

  private static Hlc now(Step step) {
    return new Hlc(step.nextTimestamp());
  }

  private static boolean save(Table table, Step step) {
    step.save(table);
    return true;
  }

  /**
   * To a change stream, a table that comes or goes is a split or a merge, which starts a
   * millisecond.
   */
  private static Hlc changeOfTables(Step step) {
    return step.catalog().streams().isEmpty() ? now(step) : new Hlc(step.nextMillisecond());
  }
}
