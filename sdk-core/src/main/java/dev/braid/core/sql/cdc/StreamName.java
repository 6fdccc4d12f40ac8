package dev.braid.core.sql.cdc;

import dev.braid.core.StreamReplacedException;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;

/**
 * The names of one stream.
 *
 * @param identity its STREAM_NAME in the system tables
 * @param created its events all come after this timestamp
 */
public record StreamName(String identity, TableName cdc, TableName table, Hlc created) {
  public StreamReplacedException replaced() {
    return new StreamReplacedException(cdc, identity);
  }
}
