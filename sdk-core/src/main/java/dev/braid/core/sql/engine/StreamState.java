package dev.braid.core.sql.engine;

import dev.braid.core.StreamReplacedException;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A stream's row of SYSTEM.CDC_STATE.
 *
 * @param last at or after the newest event up to {@code resolved}, also one that was removed
 * @param evicted the point just after the newest event that was removed, if any was
 */
record StreamState(
    Hlc resolved, Hlc last, long lineage, int schemaVersion, @Nullable Cursor evicted) {
  /**
   * Reads the row.
   *
   * @throws StreamReplacedException if there is none
   */
  static StreamState read(Sql sql, StreamName stream) throws SQLException {
    StreamState state =
        sql.first(
            "SELECT RESOLVED_TIMESTAMP, LINEAGE_TIMESTAMP, SCHEMA_VERSION, EVICTED_TIMESTAMP, EVICTED_LSN, LAST_TIMESTAMP"
                + " FROM SYSTEM.CDC_STATE WHERE STREAM_NAME = ?",
            row ->
                new StreamState(
                    new Hlc(row.getLong(1)),
                    new Hlc(row.getLong(6)),
                    row.getLong(2),
                    row.getInt(3),
                    row.getObject(4) == null
                        ? null
                        : Cursor.at(new Hlc(row.getLong(4)), row.getLong(5))),
            stream.identity());
    if (state == null) {
      throw stream.replaced();
    }
    return state;
  }
}
