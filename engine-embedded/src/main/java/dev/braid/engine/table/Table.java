package dev.braid.engine.table;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.names.Field;
import dev.braid.engine.names.Heading;
import dev.braid.engine.partition.Regions;
import dev.braid.engine.syntax.Stmt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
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
  private final @Nullable Rework rework;
  private final @Nullable Ttl ttl;
  private final Hlc dropped;
  private final Supplier<Heading> heading = Suppliers.memoize(this::listFields);

  Table(
      int id,
      Columns columns,
      TableProperties properties,
      List<Cdc> cdcs,
      Regions regions,
      @Nullable Rework rework) {
    this(id, columns, properties, cdcs, regions, rework, Hlc.MAX);
  }

  private Table(
      int id,
      Columns columns,
      TableProperties properties,
      List<Cdc> cdcs,
      Regions regions,
      @Nullable Rework rework,
      Hlc dropped) {
    this.dropped = dropped;
    this.id = id;
    this.columns = columns;
    this.properties = properties;
    this.cdcs = List.copyOf(cdcs);
    this.regions = regions;
    this.rework = rework;
    this.keys = new KeyFormat(columns.history().latest().keyColumns(), properties.saltBuckets());
    this.rows = new RowFormat(columns, keys, rework == null ? List.of() : rework.columns());
    this.ttl =
        Ttl.of(
            properties.all().get(TableProperties.TTL),
            schema(),
            () -> heading(new Stmt.Target(name(), null, Location.START)));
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
        id, columns, properties, List.of(), Regions.roots(boundaries, created.value()), null);
  }

  /** Never used for another table. */
  public int id() {
    return id;
  }

  public TableName name() {
    return schema().table();
  }

  public Hlc created() {
    return history().versions().get(0).since();
  }

  /** {@link Hlc#MAX} if it was not. */
  public Hlc dropped() {
    return dropped;
  }

  public boolean isDropped() {
    return !dropped.equals(Hlc.MAX);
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

  public Field field(Column column) {
    boolean notNull =
        columns.notNull().contains(column.id())
            || (column.isKey()
                && (column.type().hasFixedKey() || schema().keyColumns().size() == 1));
    boolean unsettled = rework != null && rework.columns().contains(column);
    return new Field(
        column.family(),
        column.name(),
        column.type(),
        !notNull || unsettled,
        Field.Role.COLUMN,
        column.descending());
  }

  /** What a statement can name of a row: its columns, and then its time and its partition. */
  public Heading heading(Stmt.Target target) {
    return heading.get().as(target);
  }

  private Heading listFields() {
    List<Field> fields = new ArrayList<>(Lists.transform(schema().columns(), this::field));
    fields.add(Field.ROW_TIMESTAMP);
    fields.add(Field.PARTITION_ID);
    return new Heading(null, properties.all(), List.copyOf(fields));
  }

  public @Nullable Ttl ttl() {
    return ttl;
  }

  /** Whether any of its rows can have an expiry. */
  public boolean hasExpiries() {
    return ttl != null || rework instanceof Rework.Restamp;
  }

  /** What its rows are going through, if anything. */
  public @Nullable Rework rework() {
    return rework;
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

  /** Leaves a backfill to be done, if the rows need one. */
  public Table withColumns(List<Column> dropped, List<ColumnDefinition> added, Hlc since) {
    Set<Column> tested = ttl == null ? Set.of() : ttl.columns();
    for (Column column : tested) {
      if (dropped.contains(column)
          || (!column.family().isEmpty()
              && added.stream().anyMatch(other -> other.name().equals(column.name())))) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The TTL condition of "
                + name()
                + " uses "
                + column.label()
                + ", so that column cannot be dropped, nor its name be given to another. Set another TTL first.");
      }
    }
    Columns altered = columns.alter(dropped, added, since);
    List<Column> all = altered.history().latest().columns();
    Map<Column, ColumnDefinition> fresh = new LinkedHashMap<>();
    for (int i = 0; i < added.size(); i++) {
      fresh.put(all.get(all.size() - added.size() + i), added.get(i));
    }
    boolean fills = added.stream().anyMatch(ColumnDefinition::needsBackfill);
    return new Table(
        id, altered, properties, cdcs, regions, fills ? new Rework.Backfill(fresh) : null);
  }

  /** Leaves the rows to be restamped, if the TTL is another. */
  public Table withProperties(Map<String, String> changes) {
    TableProperties changed = properties.with(changes);
    boolean sameTtl =
        Objects.equals(
            properties.all().get(TableProperties.TTL), changed.all().get(TableProperties.TTL));
    return new Table(id, columns, changed, cdcs, regions, sameTtl ? null : new Rework.Restamp());
  }

  public Table withRework(@Nullable Rework next) {
    return new Table(id, columns, properties, cdcs, regions, next);
  }

  /** This table once all its rows have gone through its rework. */
  public Table reworked(Hlc now) {
    return rework instanceof Rework.Retraction
        ? withColumns(rework.columns(), List.of(), now)
        : withRework(null);
  }

  public Table withCdc(Cdc cdc) {
    return new Table(
        id,
        columns,
        properties,
        ImmutableList.<Cdc>builder().addAll(cdcs).add(cdc).build(),
        regions,
        rework);
  }

  public Table withoutCdc(Hlc dropped) {
    return new Table(
        id,
        columns,
        properties,
        cdcs.stream().map(cdc -> cdc.isEnabled() ? cdc.droppedAt(dropped) : cdc).toList(),
        regions,
        rework);
  }

  public Table withRegions(Regions changed) {
    return new Table(id, columns, properties, cdcs, changed, rework);
  }

  /** What is left of it for the change streams that cover it. Nothing changes it any more. */
  public Table droppedAt(Hlc timestamp) {
    return new Table(id, columns, properties, List.of(), regions, null, timestamp);
  }
}
