package dev.braid.engine.catalog;

import static dev.braid.engine.table.RecordParts.column;
import static dev.braid.engine.table.RecordParts.list;
import static dev.braid.engine.table.RecordParts.name;
import static dev.braid.engine.table.RecordParts.properties;
import static dev.braid.engine.table.RecordParts.putColumn;
import static dev.braid.engine.table.RecordParts.putList;
import static dev.braid.engine.table.RecordParts.putName;
import static dev.braid.engine.table.RecordParts.putProperties;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.table.TableRecords;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The catalog's stored form: one record for each stream and view, beside the {@link TableRecords}.
 */
public final class CatalogRecords {
  private static final byte[] LAST_ID = Layout.meta(Layout.DATABASE, Layout.Section.LAST_ID);

  private static final int DELIVERY_FORMAT = 1;

  private CatalogRecords() {}

  public static Catalog load(Store store) {
    Restores restores = Restores.load(store);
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
    return new Catalog(TableRecords.load(store, restores.suffix()), streams, views);
  }

  /** An id that no table, stream or view has had, once the batch is written. */
  public static int takeId(Store store, Batch batch) {
    byte[] last = store.get(Family.META, LAST_ID);
    int id = (last == null ? Layout.DATABASE : ByteBuffer.wrap(last).getInt()) + 1;
    batch.put(Family.META, LAST_ID, ByteBuffer.allocate(Integer.BYTES).putInt(id).array());
    return id;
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
}
