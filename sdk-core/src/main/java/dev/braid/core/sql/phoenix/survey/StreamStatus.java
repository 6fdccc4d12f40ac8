package dev.braid.core.sql.phoenix.survey;

import dev.braid.core.StreamReplacedException;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.sql.cdc.StreamName;
import java.sql.SQLException;

/**
 * A stream's row of SYSTEM.CDC_STREAM_STATUS.
 *
 * @param now the servers' time when it was read
 * @param since when it got this status
 */
public record StreamStatus(boolean enabled, long now, long since) {
  /**
   * Reads the row.
   *
   * @throws StreamReplacedException if the stream is neither enabled nor about to be
   */
  public static StreamStatus read(Sql sql, StreamName stream) throws SQLException {
    // NOW() is shifted into the client's zone if the driver is set to, and getTimestamp shifts it
    // back.
    StreamStatus status =
        sql.first(
            "SELECT STREAM_STATUS, NOW(), "
                + ChangeIndex.TIME
                + " FROM SYSTEM.CDC_STREAM_STATUS"
                + " WHERE TABLE_NAME = ? AND STREAM_NAME = ? AND STREAM_STATUS IN ('ENABLED', 'ENABLING')",
            row ->
                new StreamStatus(
                    row.getString(1).equals("ENABLED"),
                    row.getTimestamp(2).toInstant().toEpochMilli(),
                    row.getLong(3)),
            stream.table().toString(),
            stream.identity());
    if (status == null || StreamNames.isNamesake(sql, stream)) {
      throw stream.replaced();
    }
    return status;
  }
}
