package dev.braid.core.sql.cdc;

import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Partition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads SYSTEM.CDC_STREAM, which has a row for each partition and parent. */
public final class LineageTable {
  private LineageTable() {}

  /** A stream's partitions as they are listed, by id. */
  public static Map<String, Partition> read(Sql sql, StreamName stream) throws SQLException {
    Map<String, Partition> partitions = new TreeMap<>();
    for (Partition row :
        sql.list(
            "SELECT PARTITION_ID, PARENT_PARTITION_ID, PARTITION_START_TIME, PARTITION_END_TIME,"
                + " PARTITION_START_KEY, PARTITION_END_KEY FROM SYSTEM.CDC_STREAM"
                + " WHERE TABLE_NAME = ? AND STREAM_NAME = ?",
            LineageTable::partition,
            stream.table().toString(),
            stream.identity())) {
      partitions.merge(row.id(), row, LineageTable::join);
    }
    return partitions;
  }

  private static Partition partition(ResultSet row) throws SQLException {
    String parent = row.getString(2);
    long end = row.getLong(4);
    boolean open = row.wasNull();
    return new Partition(
        row.getString(1),
        parent == null ? List.of() : List.of(parent),
        Instant.ofEpochMilli(row.getLong(3)),
        open ? null : Instant.ofEpochMilli(end),
        hex(row.getBytes(5)),
        hex(row.getBytes(6)));
  }

  /** The rows of a merge's child get their end time one by one. */
  private static Partition join(Partition one, Partition other) {
    return new Partition(
        one.id(),
        Stream.concat(one.parents().stream(), other.parents().stream()).sorted().toList(),
        one.start(),
        one.isClosed() ? one.end() : other.end(),
        one.startKey(),
        one.endKey());
  }

  private static String hex(byte @Nullable [] key) {
    return key == null ? "" : HexFormat.of().formatHex(key);
  }
}
