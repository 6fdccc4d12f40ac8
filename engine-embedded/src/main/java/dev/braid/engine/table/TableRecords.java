package dev.braid.engine.table;

import static dev.braid.engine.table.RecordParts.column;
import static dev.braid.engine.table.RecordParts.list;
import static dev.braid.engine.table.RecordParts.name;
import static dev.braid.engine.table.RecordParts.properties;
import static dev.braid.engine.table.RecordParts.putColumn;
import static dev.braid.engine.table.RecordParts.putList;
import static dev.braid.engine.table.RecordParts.putName;
import static dev.braid.engine.table.RecordParts.putProperties;

import com.google.common.collect.Sets;
import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.engine.partition.Regions;
import dev.braid.engine.row.Image;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A table's stored form: one record, beside those of its partitions. */
public final class TableRecords {
  private TableRecords() {}

  /** By id. See {@link Cdc#restores}. */
  public static Map<Integer, Table> load(Store store, String restores) {
    Map<Integer, Table> tables = new HashMap<>();
    store.readRecords(
        Layout.meta(Layout.DATABASE, Layout.Section.TABLE),
        in -> {
          Table table = read(in, store, restores);
          tables.put(table.id(), table);
        });
    return tables;
  }

  /** Removes a table and everything that it has. */
  public static void delete(Table table, Batch batch) {
    batch.delete(Family.META, key(table));
    for (Family family : Family.values()) {
      batch.deletePrefix(family, Layout.table(table.id()));
    }
  }

  /** Saves all but the partitions. */
  public static void save(Table table, Batch batch) {
    ByteSink out = new ByteSink(256);
    out.putVarint(table.id());
    putName(table.name(), out);
    out.putVarint(table.dropped().value());
    putList(table.history().versions(), out, version -> putSchema(version, out));
    putList(table.columns().notNull(), out, id -> out.putVarint(id));
    putProperties(table.properties().all(), out);
    putList(table.cdcs(), out, cdc -> putCdc(cdc, out));
    putRework(table.rework(), out);
    table.rows().defaults().writeTo(out);
    batch.put(Family.META, key(table), out.toArray());
  }

  private static Table read(ByteCursor in, Store store, String restores) {
    int id = in.count();
    TableName name = name(in);
    Hlc dropped = new Hlc(in.varint());
    SchemaHistory history = new SchemaHistory(list(in, () -> schema(name, in)));
    Set<Integer> notNull = new TreeSet<>(list(in, in::count));
    TableProperties properties = new TableProperties(properties(in));
    List<Cdc> cdcs = list(in, () -> cdc(id, name, in, restores));
    Rework rework = rework(history.latest(), in);
    Image defaults = new Image(history.latest(), in.array(), in.position(), in.array().length);
    Table table =
        new Table(
            id,
            new Columns(history, notNull, defaults),
            properties,
            cdcs,
            Regions.load(store, id),
            rework);
    return dropped.equals(Hlc.MAX) ? table : table.droppedAt(dropped);
  }

  private static byte[] key(Table table) {
    return Layout.meta(Layout.DATABASE, Layout.Section.TABLE, table.id());
  }

  private static void putRework(@Nullable Rework rework, ByteSink out) {
    out.put(rework == null ? 0 : 1);
    if (rework != null) {
      putList(rework.columns(), out, column -> out.putVarint(column.id()));
    }
  }

  /** Nobody was told that a backfill which is found here had succeeded, so it is taken back. */
  private static @Nullable Rework rework(TableSchema schema, ByteCursor in) {
    if (in.unsignedByte() == 0) {
      return null;
    }
    List<Integer> ids = list(in, in::count);
    return ids.isEmpty()
        ? new Rework.Restamp()
        : new Rework.Retraction(
            schema.columns().stream().filter(column -> ids.contains(column.id())).toList());
  }

  private static void putSchema(TableSchema schema, ByteSink out) {
    out.putVarint(schema.version());
    out.putVarint(schema.since().value());
    putList(schema.columns(), out, column -> putColumn(column, out));
  }

  private static TableSchema schema(TableName table, ByteCursor in) {
    return new TableSchema(table, in.count(), new Hlc(in.varint()), list(in, () -> column(in)));
  }

  private static void putCdc(Cdc cdc, ByteSink out) {
    out.putText(cdc.name().name());
    putList(cdc.include(), out, scope -> out.putText(scope.name()));
    putProperties(cdc.properties(), out);
    out.putVarint(cdc.created().value());
    out.putVarint(cdc.priorLsn());
    out.putVarint(Objects.requireNonNullElse(cdc.dropped(), Hlc.MIN).value());
  }

  private static Cdc cdc(int tableId, TableName table, ByteCursor in, String restores) {
    TableName name = new TableName(table.schema(), in.text());
    Set<Scope> include = Sets.immutableEnumSet(list(in, () -> Scope.valueOf(in.text())));
    Cdc cdc =
        new Cdc(
            name,
            tableId,
            table,
            include,
            properties(in),
            new Hlc(in.varint()),
            in.varint(),
            null,
            restores);
    Hlc dropped = new Hlc(in.varint());
    return dropped.equals(Hlc.MIN) ? cdc : cdc.droppedAt(dropped);
  }
}
