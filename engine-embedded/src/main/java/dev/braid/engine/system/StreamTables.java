package dev.braid.engine.system;

import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.capture.Eviction;
import dev.braid.engine.capture.Hold;
import dev.braid.engine.capture.StreamState;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The system tables about CDC streams. Times are epoch milliseconds; timestamps are commits'. */
final class StreamTables {
  private static final String EVICTION =
      "EVICTED_TIMESTAMP BIGINT, EVICTED_LSN BIGINT, EVICTED_COUNT BIGINT";

  static final List<SystemTable> ALL =
      List.of(
          new SystemTable(
              "CDC_STREAM",
              4,
              """
              TABLE_NAME VARCHAR, STREAM_NAME VARCHAR, PARTITION_ID VARCHAR, PARENT_PARTITION_ID VARCHAR,
              PARTITION_START_TIME BIGINT, PARTITION_END_TIME BIGINT,
              PARTITION_START_KEY VARBINARY_ENCODED, PARTITION_END_KEY VARBINARY_ENCODED,
              PARENT_PARTITION_START_TIME BIGINT""",
              everyStream(StreamTables::lineage)),
          new SystemTable(
              "CDC_STREAM_STATUS",
              2,
              "TABLE_NAME VARCHAR, STREAM_NAME VARCHAR, STREAM_STATUS VARCHAR, STREAM_TYPE VARCHAR",
              everyStream(StreamTables::status)),
          new SystemTable(
              "CDC_STATE",
              1,
              """
              STREAM_NAME VARCHAR, CDC_SCHEM VARCHAR, CDC_NAME VARCHAR, TABLE_SCHEM VARCHAR,
              TABLE_NAME VARCHAR, CREATED_TIMESTAMP BIGINT, RESOLVED_TIMESTAMP BIGINT,
              LINEAGE_TIMESTAMP BIGINT, SCHEMA_VERSION INTEGER,"""
                  + EVICTION
                  + ", LAST_TIMESTAMP BIGINT",
              enabledStreams(StreamTables::state)),
          new SystemTable(
              "CDC_EVICTION",
              2,
              "STREAM_NAME VARCHAR, PARTITION_ID VARCHAR," + EVICTION,
              enabledStreams(StreamTables::evictions)),
          new SystemTable(
              "CDC_SCHEMA",
              4,
              """
              STREAM_NAME VARCHAR, SCHEMA_VERSION INTEGER, SINCE_TIMESTAMP BIGINT,
              ORDINAL_POSITION INTEGER, COLUMN_ID INTEGER, COLUMN_FAMILY VARCHAR, COLUMN_NAME VARCHAR,
              DATA_TYPE VARCHAR, KEY_POSITION INTEGER, DESCENDING BOOLEAN""",
              enabledStreams(StreamTables::schemas)),
          new SystemTable(
              "CDC_HOLD",
              2,
              "STREAM_NAME VARCHAR, HOLDER VARCHAR, AFTER_TIMESTAMP BIGINT, SEEN_AT DATE",
              enabledStreams(StreamTables::holds)),
          new SystemTable(
              "CHANGE_STREAM",
              2,
              "STREAM_SCHEM VARCHAR, STREAM_NAME VARCHAR, IDENTITY VARCHAR, CREATED_TIMESTAMP BIGINT",
              (database, wanted) ->
                  database.catalog().streams().stream()
                      .<@Nullable Object[]>map(
                          stream ->
                              new Object[] {
                                stream.name().schema(),
                                stream.name().name(),
                                stream.identity(),
                                stream.created().value()
                              })
                      .toList()));

  /** One stream whose rows are being made. */
  private record Visit(
      Database database, Table table, Cdc cdc, String name, Consumer<@Nullable Object[]> out) {
    void add(@Nullable Object... values) {
      out.accept(values);
    }

    CaptureReader changes() {
      return database.changes(Capture.of(cdc));
    }
  }

  private StreamTables() {}

  private static SystemTable.Maker everyStream(Consumer<Visit> visitor) {
    return (database, wanted) -> {
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (Table table : database.catalog().tables()) {
        for (Cdc cdc : table.cdcs()) {
          String name = cdc.streamName();
          if (wanted.test("TABLE_NAME", table.name().toString())
              && wanted.test("STREAM_NAME", name)) {
            visitor.accept(new Visit(database, table, cdc, name, rows::add));
          }
        }
      }
      return rows;
    };
  }

  /** A stream that is dropped while it is read has no rows. */
  private static SystemTable.Maker enabledStreams(Consumer<Visit> visitor) {
    return everyStream(
        stream -> {
          try {
            if (stream.cdc().isEnabled()) {
              visitor.accept(stream);
            }
          } catch (EngineException e) {
            if (!ErrorCode.TABLE_UNDEFINED.matches(e)) {
              throw e;
            }
          }
        });
  }

  private static void lineage(Visit stream) {
    Map<String, Long> starts = new HashMap<>();
    for (Partition partition : stream.table().lineage(stream.cdc())) {
      starts.put(partition.id(), partition.start().toEpochMilli());
      Instant end = partition.end();
      for (String parent : partition.parents().isEmpty() ? List.of("") : partition.parents()) {
        stream.add(
            stream.table().name().toString(),
            stream.name(),
            partition.id(),
            parent,
            partition.start().toEpochMilli(),
            end == null ? null : end.toEpochMilli(),
            HexFormat.of().parseHex(partition.startKey()),
            HexFormat.of().parseHex(partition.endKey()),
            starts.get(parent));
      }
    }
  }

  private static void status(Visit stream) {
    stream.add(
        stream.table().name().toString(),
        stream.name(),
        stream.cdc().isEnabled() ? "ENABLED" : "DISABLED",
        null);
  }

  private static void state(Visit stream) {
    Cdc cdc = stream.cdc();
    StreamState state = stream.changes().state();
    Eviction evicted = stream.changes().evicted();
    stream.add(
        stream.name(),
        cdc.name().schema(),
        cdc.name().name(),
        cdc.table().schema(),
        cdc.table().name(),
        cdc.created().value(),
        state.resolved().value(),
        state.coverage().lineage(),
        state.coverage().only().schema().version(),
        evicted == null ? null : evicted.timestamp().value(),
        evicted == null ? null : evicted.lsn(),
        evicted == null ? 0 : evicted.count(),
        stream.changes().lastEvent().value());
  }

  private static void evictions(Visit stream) {
    stream
        .changes()
        .evictions()
        .forEach(
            (id, lost) ->
                stream.add(stream.name(), id, lost.timestamp().value(), lost.lsn(), lost.count()));
  }

  private static void schemas(Visit stream) {
    for (TableSchema schema : stream.table().history().versions()) {
      int ordinal = 0;
      for (Column column : schema.columns()) {
        stream.add(
            stream.name(),
            schema.version(),
            schema.since().value(),
            ++ordinal,
            column.id(),
            column.family(),
            column.name(),
            column.type().toString(),
            column.keyPosition(),
            column.descending());
      }
    }
  }

  private static void holds(Visit stream) {
    for (Hold hold : stream.changes().holds()) {
      stream.add(stream.name(), hold.holder(), hold.after().value(), hold.seenAt());
    }
  }
}
