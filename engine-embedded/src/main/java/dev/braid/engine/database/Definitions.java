package dev.braid.engine.database;

import dev.braid.core.schema.Column;
import dev.braid.engine.catalog.ColumnDefinition;
import java.util.List;
import java.util.Map;
import dev.braid.core.Scope;
import java.util.Set;
import dev.braid.engine.catalog.TableDefinition;
import dev.braid.core.schema.TableName;
/** DDL. Each call takes effect at once and durably, and returns false if its flag made it do nothing. */
public final class Definitions {
  private Definitions() {}
  public boolean createTable(TableDefinition definition, boolean ifNotExists) { throw new UnsupportedOperationException(); }
  public boolean dropTable(TableName table, boolean ifExists) { throw new UnsupportedOperationException(); }
  public boolean addColumns(TableName table, List<ColumnDefinition> columns, boolean ifNotExists) { throw new UnsupportedOperationException(); }
  /** Drops columns that the caller found in the table's schema. */
  public void dropColumns(TableName table, List<Column> columns) { throw new UnsupportedOperationException(); }
  public void setProperties(TableName table, Map<String, String> properties) { throw new UnsupportedOperationException(); }
  public boolean createCdc(String name, TableName table, Set<Scope> include, Map<String, String> properties, boolean ifNotExists) { throw new UnsupportedOperationException(); }
  public boolean dropCdc(String name, TableName table, boolean ifExists) { throw new UnsupportedOperationException(); }
}
