package dev.braid.engine.catalog;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.braid.core.schema.TableName;
import dev.braid.engine.error.ErrorCode;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All tables at one moment. Immutable: DDL, a split and a merge each make a new catalog. */
public final class Catalog {
  private final ImmutableSortedMap<Integer, Table> byId;
  private final Map<TableName, Table> tables = new HashMap<>();
  private final Map<TableName, Cdc> cdcs = new LinkedHashMap<>();

  Catalog(Map<Integer, Table> byId) {
    this.byId = ImmutableSortedMap.copyOf(byId);
    for (Table table : this.byId.values()) {
      tables.put(table.name(), table);
      Cdc cdc = table.cdc();
      if (cdc != null) {
        cdcs.put(cdc.name(), cdc);
      }
    }
  }

  /** Oldest first. */
  public Collection<Table> tables() {
    return byId.values();
  }

  public @Nullable Table findTable(TableName name) {
    return tables.get(name);
  }

  public @Nullable Table findTable(int id) {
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
    Table current = byId.get(table.id());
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

  public Catalog with(Table table) {
    Map<Integer, Table> changed = new TreeMap<>(byId);
    changed.put(table.id(), table);
    return new Catalog(changed);
  }

  public Catalog without(Table table) {
    return new Catalog(Maps.filterKeys(byId, id -> id != table.id()));
  }
}
