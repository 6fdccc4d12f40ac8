package dev.braid.engine.catalog;

import dev.braid.core.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
/** A table at one moment. Immutable. */
public final class Table {
  private Table() {}
  /** Never used for another table. */
  public int id() { throw new UnsupportedOperationException(); }
  public TableName name() { throw new UnsupportedOperationException(); }
  /** The newest version. Places of columns in rows and writes are places in its columns(). */
  public TableSchema schema() { throw new UnsupportedOperationException(); }
  public SchemaHistory history() { throw new UnsupportedOperationException(); }
  public TableProperties properties() { throw new UnsupportedOperationException(); }
  public KeyFormat keys() { throw new UnsupportedOperationException(); }
  public boolean isNotNull(Column column) { throw new UnsupportedOperationException(); }
  public @Nullable Object defaultValue(Column column) { throw new UnsupportedOperationException(); }
  /** The enabled CDC object, if there is one. */
  public @Nullable Cdc cdc() { throw new UnsupportedOperationException(); }
  /** Every CDC object that the table has had, oldest first. */
  public List<Cdc> cdcs() { throw new UnsupportedOperationException(); }
  /** The partitions of one of {@link #cdcs}, parents first. Those open at its creation have no parents. */
  public List<Partition> lineage(Cdc cdc) { throw new UnsupportedOperationException(); }
  /** The id of the open partition that holds a key. */
  public String partitionId(byte[] key) { throw new UnsupportedOperationException(); }
}
