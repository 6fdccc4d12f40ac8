package dev.braid.engine.catalog;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.partition.Regions;
import dev.braid.engine.row.Image;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's stored form: one record for each table, stream and view, beside those of the
 * partitions.
 */
public final class CatalogRecords {
  private static final byte[] LAST_ID = Layout.meta(Layout.DATABASE, Layout.Section.LAST_ID);

  private static final int DELIVERY_FORMAT = 1;

  private CatalogRecords() {}

  public static Catalog load(Store store) {
    Restores restores = Restores.load(store);
    Map<Integer, Table> tables = new HashMap<>();
    store.readRecords(
        Layout.meta(Layout.DATABASE, Layout.Section.TABLE),
        in -> {
          Table table = read(in, store, restores);
          tables.put(table.id(), table);
        });
    Map<TableName, Capture> streams = new LinkedHashMap<>();
    store.readRecords(
        Layout.meta(Layout.DATABASE, Layout.Section.STREAM),
        in -> {
          Capture stream = stream(in).through(restores);
          streams.put(stream.name(), stream);
        });
    Map<TableName, StreamingView> views = new LinkedHashMap<>();
    store.readRecords(
        Layout.meta(Layout.DATABASE, Layout.Section.VIEW),
        in -> {
          StreamingView view =
              new StreamingView(
                  in.count(),
                  name(in),
                  name(in),
                  in.text(),
                  new Hlc(in.varint()),
                  list(in, () -> column(in)));
          views.put(view.name(), view);
        });
    return new Catalog(tables, streams, views);
  }

  /** An id that no table, stream or view has had, once the batch is written. */
  public static int takeId(Store store, Batch batch) {
    byte[] last = store.get(Family.META, LAST_ID);
    int id = (last == null ? Layout.DATABASE : ByteBuffer.wrap(last).getInt()) + 1;
    batch.put(Family.META, LAST_ID, ByteBuffer.allocate(Integer.BYTES).putInt(id).array());
    return id;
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

  private static Table read(ByteCursor in, Store store, Restores restores) {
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

  /** No tables are stored for a stream that covers all. */
  public static void save(Capture stream, Batch batch) {
    ByteSink out = new ByteSink(128);
    out.putVarint(stream.id());
    putName(stream.name(), out);
    out.putVarint(stream.created().value());
    out.putVarint(stream.priorLsn());
    putList(
        Objects.<Set<Integer>>requireNonNullElse(stream.tables(), Set.of()),
        out,
        id -> out.putVarint(id));
    putProperties(stream.options().given(), out);
    out.put(stream.paused() ? 1 : 0);
    if (stream.delivery() != null) {
      putDelivery(stream.delivery(), out);
    }
    batch.put(Family.META, key(stream), out.toArray());
  }

  private static Capture stream(ByteCursor in) {
    int id = in.count();
    TableName name = name(in);
    Hlc created = new Hlc(in.varint());
    long priorLsn = in.varint();
    Set<Integer> tables = ImmutableSet.copyOf(list(in, in::count));
    return Capture.stream(
            id,
            name,
            created,
            priorLsn,
            tables.isEmpty() ? null : tables,
            StreamOptions.of(properties(in)))
        .paused(in.unsignedByte() == 1)
        .delivering(in.position() < in.array().length ? delivery(name, in) : null);
  }

  private static void putDelivery(StreamDelivery delivery, ByteSink out) {
    out.put(DELIVERY_FORMAT);
    out.putText(delivery.kind());
    out.putText(delivery.target());
    putProperties(delivery.options(), out);
    putList(
        Stream.ofNullable(delivery.since()).toList(), out, since -> out.putVarint(since.value()));
    putList(
        Stream.ofNullable(delivery.end()).toList(),
        out,
        end -> {
          out.putText(end.state().name());
          out.putText(Strings.nullToEmpty(end.lastError()));
        });
  }

  private static StreamDelivery delivery(TableName stream, ByteCursor in) {
    int format = in.unsignedByte();
    if (format > DELIVERY_FORMAT) {
      throw ErrorCode.CANNOT_OPEN.exception(
          "The delivery of "
              + stream
              + " is stored in format "
              + format
              + ", and this release reads format "
              + DELIVERY_FORMAT
              + ". Use a newer release of Braid.");
    }
    return new StreamDelivery(
        in.text(),
        in.text(),
        properties(in),
        Iterables.getFirst(list(in, () -> new Hlc(in.varint())), null),
        Iterables.getFirst(
            list(
                in,
                () ->
                    new DeliveryStatus(
                        DeliveryStatus.State.valueOf(in.text()), Strings.emptyToNull(in.text()))),
            null));
  }

  public static void delete(Capture stream, Batch batch) {
    batch.delete(Family.META, key(stream));
  }

  public static void save(StreamingView view, Batch batch) {
    ByteSink out = new ByteSink(256);
    out.putVarint(view.id());
    putName(view.name(), out);
    putName(view.stream(), out);
    out.putText(view.sql());
    out.putVarint(view.created().value());
    putList(view.inputs(), out, column -> putColumn(column, out));
    batch.put(Family.META, key(view), out.toArray());
  }

  /** Removes a view, its position and its groups. */
  public static void delete(StreamingView view, Batch batch) {
    batch.delete(Family.META, key(view));
    batch.deletePrefix(Family.META, Layout.table(view.id()));
    batch.deletePrefix(Family.DERIVED, Layout.table(view.id()));
  }

  private static byte[] key(Capture stream) {
    return Layout.meta(Layout.DATABASE, Layout.Section.STREAM, stream.id());
  }

  private static byte[] key(StreamingView view) {
    return Layout.meta(Layout.DATABASE, Layout.Section.VIEW, view.id());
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

  private static void putColumn(Column column, ByteSink out) {
    out.putVarint(column.id());
    out.putText(column.family());
    out.putText(column.name());
    out.putText(column.type().toString());
    out.putVarint(column.keyPosition() + 1L);
    out.put(column.descending() ? 1 : 0);
  }

  private static Column column(ByteCursor in) {
    return new Column(
        in.count(),
        in.text(),
        in.text(),
        DataType.parse(in.text()),
        in.count() - 1,
        in.unsignedByte() == 1);
  }

  private static void putName(TableName name, ByteSink out) {
    out.putText(name.schema());
    out.putText(name.name());
  }

  private static TableName name(ByteCursor in) {
    return new TableName(in.text(), in.text());
  }

  private static void putCdc(Cdc cdc, ByteSink out) {
    out.putText(cdc.name().name());
    putList(cdc.include(), out, scope -> out.putText(scope.name()));
    putProperties(cdc.properties(), out);
    out.putVarint(cdc.created().value());
    out.putVarint(cdc.priorLsn());
    out.putVarint(Objects.requireNonNullElse(cdc.dropped(), Hlc.MIN).value());
  }

  private static Cdc cdc(int tableId, TableName table, ByteCursor in, Restores restores) {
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
            restores.suffix());
    Hlc dropped = new Hlc(in.varint());
    return dropped.equals(Hlc.MIN) ? cdc : cdc.droppedAt(dropped);
  }

  private static void putProperties(Map<String, String> properties, ByteSink out) {
    putList(
        properties.entrySet(),
        out,
        property -> {
          out.putText(property.getKey());
          out.putText(property.getValue());
        });
  }

  private static Map<String, String> properties(ByteCursor in) {
    return ImmutableMap.copyOf(list(in, () -> Map.entry(in.text(), in.text())));
  }

  private static <T> void putList(Collection<T> items, ByteSink out, Consumer<T> put) {
    out.putVarint(items.size());
    items.forEach(put);
  }

  private static <T> List<T> list(ByteCursor in, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      items.add(item.get());
    }
    return items;
  }
}
