package dev.braid.engine.table;

import dev.braid.core.Scope;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A CDC object: a named view of its table's change log, from its creation until it is dropped.
 *
 * @param name in its table's schema
 * @param include the scopes of its INCLUDE clause; empty if it had none
 * @param priorLsn the database's last lsn when it was created; its own events have higher ones
 * @param dropped null while it is enabled
 * @param restores what the database's restores add to its name
 */
public record Cdc(
    TableName name,
    int tableId,
    TableName table,
    Set<Scope> include,
    Map<String, String> properties,
    Hlc created,
    long priorLsn,
    @Nullable Hlc dropped,
    String restores) {
  private static final DateTimeFormatter CREATED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  public boolean isEnabled() {
    return dropped == null;
  }

  /**
   * The name in the system tables. No two CDC objects are created in one millisecond, so it is
   * unique.
   */
  public String streamName() {
    return "phoenix/cdc/stream/"
        + table
        + "/"
        + name.name()
        + "/"
        + created.epochMilli()
        + "/"
        + CREATED.format(created.toInstant())
        + restores;
  }

  Cdc droppedAt(Hlc timestamp) {
    return new Cdc(
        name, tableId, table, include, properties, created, priorLsn, timestamp, restores);
  }
}
