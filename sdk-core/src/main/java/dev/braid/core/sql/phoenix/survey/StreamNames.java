package dev.braid.core.sql.phoenix.survey;

import dev.braid.core.BraidException;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.TableName;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a STREAM_NAME, which holds the CDC object's name and creation time.
 *
 * <p>A client whose cached table lacks the new index writes -1 for the time, and so gives every
 * namesake the same stream name. Such a stream is dated by its row in SYSTEM.CATALOG.
 */
public final class StreamNames {
  private static final String UNDATED = "/-1/1969-12-31T23:59:59.999";

  private StreamNames() {}

  /**
   * A CDC object lives in its table's schema. An undated stream stays listed after it is dropped,
   * and gives nothing.
   */
  public static Optional<StreamName> parse(Sql sql, String table, String name) throws SQLException {
    Matcher parts =
        Pattern.compile("phoenix/cdc/stream/" + Pattern.quote(table) + "/(.+)/(-?\\d+)/[^/]+")
            .matcher(name);
    if (!parts.matches()) {
      throw new BraidException(
          "The stream name "
              + name
              + " is not in the form that Phoenix 5.3 uses. Braid reads Phoenix 5.3.2.");
    }
    int dot = table.indexOf('.');
    String schema = table.substring(0, Math.max(dot, 0));
    TableName cdc = new TableName(schema, parts.group(1));
    Optional<Hlc> created =
        name.endsWith(UNDATED)
            ? cataloged(sql, cdc)
            : Optional.of(Hlc.endOf(Long.parseLong(parts.group(2)) - 1));
    return created.map(
        at -> new StreamName(name, cdc, new TableName(schema, table.substring(dot + 1)), at));
  }

  public static String identity(StreamName stream) {
    return stream.identity()
        + (stream.identity().endsWith(UNDATED) ? "@" + stream.created().epochMilli() : "");
  }

  /** Whether the stream that has this one's name now is another. */
  static boolean isNamesake(Sql sql, StreamName stream) throws SQLException {
    return stream.identity().endsWith(UNDATED)
        && !cataloged(sql, stream.cdc()).equals(Optional.of(stream.created()));
  }

  private static Optional<Hlc> cataloged(Sql sql, TableName cdc) throws SQLException {
    Hlc created =
        sql.first(
            "SELECT " + ChangeIndex.TIME + CatalogRows.of(cdc) + " AND COLUMN_NAME = 'CDC JSON'",
            row -> Hlc.endOf(row.getLong(1) - 1),
            CatalogRows.parameters(cdc));
    return Optional.ofNullable(created);
  }
}
