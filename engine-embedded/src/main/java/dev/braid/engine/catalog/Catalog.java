package dev.braid.engine.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.braid.core.schema.TableName;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.Table;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is defined at one moment. Immutable: DDL, a split and a merge each make a new catalog.
 */
public final class Catalog {
  /** With the dropped tables that a change stream still covers. */
  private final ImmutableSortedMap<Integer, Table> byId;

  private final Map<TableName, Capture> streams;
  private final Map<TableName, StreamingView> views;
  private final Map<TableName, Table> tables = new LinkedHashMap<>();
  private final Map<TableName, Cdc> cdcs = new LinkedHashMap<>();
  private final Map<TableName, Coverage> coverages = new ConcurrentHashMap<>();

  private final Supplier<Map<TableName, Capture>> captures = Suppliers.memoize(this::listCaptures);

  Catalog(
      Map<Integer, Table> byId,
      Map<TableName, Capture> streams,
      Map<TableName, StreamingView> views) {
    this.byId = ImmutableSortedMap.copyOf(byId);
    this.streams = ImmutableMap.copyOf(streams);
    this.views = ImmutableMap.copyOf(views);
    for (Table table : this.byId.values()) {
      if (!table.isDropped()) {
        tables.put(table.name(), table);
      }
      Cdc cdc = table.cdc();
      if (cdc != null) {
        cdcs.put(cdc.name(), cdc);
      }
    }
  }

  /** Oldest first. */
  public Collection<Table> tables() {
    return Collections.unmodifiableCollection(tables.values());
  }

  /** The tables, and the dropped ones that a change stream still covers. */
  public Collection<Table> storedTables() {
    return byId.values();
  }

  public @Nullable Table findTable(TableName name) {
    return tables.get(name);
  }

  public @Nullable Table findTable(int id) {
    Table table = findStored(id);
    return table == null || table.isDropped() ? null : table;
  }

  public @Nullable Table findStored(int id) {
    return byId.get(id);
  }

  /** The table with this name, which must exist. */
  public Table table(TableName name) {
    Table table = tables.get(name);
    if (table == null) {
      throw ErrorCode.TABLE_UNDEFINED.exception(
          cdcs.containsKey(name)
              ? name + " is a CDC object, and this needs a table. Name its table, or use DROP CDC."
              : "There is no table named "
                  + name
                  + ". Check the name and its schema, or create the table.");
    }
    return table;
  }

  /** This catalog's version of a table, which must not have been dropped. */
  public Table current(Table table) {
    Table current = findTable(table.id());
    if (current == null) {
      throw ErrorCode.TABLE_UNDEFINED.exception(
          "The table "
              + table.name()
              + " was dropped while it was in use. Create it and try again.");
    }
    return current;
  }

  /** The enabled CDC objects. */
  public Collection<Cdc> cdcs() {
    return Collections.unmodifiableCollection(cdcs.values());
  }

  public @Nullable Cdc findCdc(TableName name) {
    return cdcs.get(name);
  }

  /** The captures that are not CDC objects. */
  public Collection<Capture> streams() {
    return streams.values();
  }

  public Collection<Capture> captures() {
    return captures.get().values();
  }

  private Map<TableName, Capture> listCaptures() {
    return Maps.uniqueIndex(
        Iterables.concat(Iterables.transform(cdcs.values(), Capture::of), streams()),
        Capture::name);
  }

  public @Nullable Capture findCapture(TableName name) {
    return captures.get().get(name);
  }

  /** Those that show the changes of a table. */
  public List<Capture> capturesOf(Table table) {
    Cdc cdc = table.cdc();
    return Stream.concat(
            Stream.ofNullable(cdc == null ? null : findCapture(cdc.name())), streams().stream())
        .filter(capture -> capture.covers(table))
        .toList();
  }

  /** This catalog's version of a capture, which must not have been dropped, and its tables. */
  public Coverage coverage(Capture known) {
    Coverage coverage = coverages.computeIfAbsent(known.name(), this::cover);
    if (coverage == null || !coverage.capture().created().equals(known.created())) {
      throw known.dropped();
    }
    return coverage;
  }

  private @Nullable Coverage cover(TableName name) {
    Capture capture = findCapture(name);
    if (capture == null) {
      return null;
    }
    Set<Integer> listed = capture.tables();
    return new Coverage(
        capture,
        listed == null
            ? storedTables().stream().filter(capture::covers).toList()
            : listed.stream().map(id -> requireNonNull(byId.get(id))).toList());
  }

  public Collection<StreamingView> views() {
    return views.values();
  }

  public @Nullable StreamingView findView(TableName name) {
    return views.get(name);
  }

  public boolean isUsed(TableName name) {
    return tables.containsKey(name) || findCapture(name) != null || views.containsKey(name);
  }

  /** Checks that no table, capture or view has a name. */
  public void requireUnused(TableName name) {
    if (name.equals(TableName.ALL)) {
      throw ErrorCode.TABLE_EXISTS.exception(
          "The name * stands for the whole database. Choose another.");
    }
    if (isUsed(name)) {
      throw ErrorCode.TABLE_EXISTS.exception(
          "A table, CDC object, change stream or view named "
              + name
              + " already exists. Choose another name, or drop it first.");
    }
  }

  public Catalog with(Table table) {
    return new Catalog(with(byId, table.id(), table), streams, views);
  }

  public Catalog without(Table table) {
    return new Catalog(with(byId, table.id(), null), streams, views);
  }

  /** With a stream under a name, or with none. */
  public Catalog withStream(TableName name, @Nullable Capture stream) {
    return new Catalog(byId, with(streams, name, stream), views);
  }

  /** With a view under a name, or with none. */
  public Catalog withView(TableName name, @Nullable StreamingView view) {
    return new Catalog(byId, streams, with(views, name, view));
  }

  private static <K, V> Map<K, V> with(Map<K, V> map, K key, @Nullable V value) {
    Map<K, V> changed = new LinkedHashMap<>(map);
    changed.compute(key, (unused, old) -> value);
    return changed;
  }
}
