package dev.braid.engine.catalog;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.partition.Regions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table at one moment. Immutable. */
public final class Table {
  private final int id;
  private final Columns columns;
  private final TableProperties properties;
  private final List<Cdc> cdcs;
  private final Regions regions;
  private final KeyFormat keys;
  private final RowFormat rows;

  Table(int id, Columns columns, TableProperties properties, List<Cdc> cdcs, Regions regions) {
    this.id = id;
    this.columns = columns;
    this.properties = properties;
    this.cdcs = List.copyOf(cdcs);
    this.regions = regions;
    this.keys = new KeyFormat(columns.history().latest().keyColumns(), properties.saltBuckets());
    this.rows = new RowFormat(columns, keys);
  }

  public static Table create(int id, TableDefinition definition, Hlc created) {
    Columns columns = Columns.create(definition.name(), definition.columns(), created);
    TableProperties properties = new TableProperties(definition.properties());
    if (properties.saltBuckets() > 0 && !definition.splitPoints().isEmpty()) {
      throw ErrorCode.SALTED_SPLIT_POINTS.exception(
          "A salted table starts with one partition for each bucket. Leave out SPLIT ON or SALT_BUCKETS.");
    }
    KeyFormat keys =
        new KeyFormat(columns.history().latest().keyColumns(), properties.saltBuckets());
    List<byte[]> boundaries = new ArrayList<>(keys.inEveryBucket(new byte[0]));
    boundaries.remove(0);
    definition.splitPoints().forEach(point -> boundaries.add(keys.boundary(point)));
    return new Table(
        id, columns, properties, List.of(), Regions.roots(boundaries, created.value()));
  }

  /** Never used for another table. */
  public int id() {
    return id;
  }

  public TableName name() {
    return schema().table();
  }

  /** The newest version. Places of columns in rows and writes are places in its columns(). */
  public TableSchema schema() {
    return history().latest();
  }

  public SchemaHistory history() {
    return columns.history();
  }

  Columns columns() {
    return columns;
  }

  public TableProperties properties() {
    return properties;
  }

  public KeyFormat keys() {
    return keys;
  }

  public RowFormat rows() {
    return rows;
  }

  public Regions regions() {
    return regions;
  }

  public boolean isNotNull(Column column) {
    return columns.notNull().contains(column.id());
  }

  public @Nullable Object defaultValue(Column column) {
    return rows.defaultValue(schema().columns().indexOf(column));
  }

  /** The enabled CDC object, if there is one. */
  public @Nullable Cdc cdc() {
    Cdc last = Iterables.getLast(cdcs, null);
    return last != null && last.isEnabled() ? last : null;
  }

  /** Every CDC object that the table has had, oldest first. */
  public List<Cdc> cdcs() {
    return cdcs;
  }

  /**
   * The partitions of one of {@link #cdcs}, parents first. Those open at its creation have no
   * parents.
   */
  public List<Partition> lineage(Cdc cdc) {
    return regions.seenBetween(cdc.created(), Objects.requireNonNullElse(cdc.dropped(), Hlc.MAX));
  }

  /** The id of the open partition that holds a key. */
  public String partitionId(byte[] key) {
    return regions.holding(keys.salted(key)).id();
  }

  public Table withColumns(List<Column> dropped, List<ColumnDefinition> added, Hlc since) {
    return new Table(id, columns.alter(dropped, added, since), properties, cdcs, regions);
  }

  public Table withProperties(Map<String, String> changes) {
    return new Table(id, columns, properties.with(changes), cdcs, regions);
  }

  public Table withCdc(Cdc cdc) {
    return new Table(
        id,
        columns,
        properties,
        ImmutableList.<Cdc>builder().addAll(cdcs).add(cdc).build(),
        regions);
  }

  public Table withoutCdc(Hlc dropped) {
    return new Table(
        id,
        columns,
        properties,
        cdcs.stream().map(cdc -> cdc.isEnabled() ? cdc.droppedAt(dropped) : cdc).toList(),
        regions);
  }

  public Table withRegions(Regions changed) {
    return new Table(id, columns, properties, cdcs, changed);
  }
}
