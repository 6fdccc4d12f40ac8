package dev.braid.server.text;

import com.google.common.base.Strings;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Origin;
import dev.braid.core.Row;
import dev.braid.core.schema.Column;
import dev.braid.core.time.Instants;
import dev.braid.core.type.DataType;
import org.jspecify.annotations.Nullable;

/** An event as one line: when, where, what, the key, and then the values or how they changed. */
public final class EventLine {
  private long millisecond = -1;
  private String time = "";

  /** Not thread-safe: it remembers the time's text, which neighbouring events share. */
  public String of(ChangeEvent event) {
    if (event.timestamp().epochMilli() != millisecond) {
      millisecond = event.timestamp().epochMilli();
      time = Instants.format(event.timestamp().toInstant());
    }
    StringBuilder line = new StringBuilder(160);
    String operation =
        event.origin() == Origin.WRITE ? event.operation().name() : event.origin().name();
    line.append(time)
        .append("  ")
        .append(LineageDrawing.shortId(event.partitionId()))
        .append("  ")
        .append(Strings.padEnd(operation, "UPDATE".length(), ' '))
        .append(event.isLate() ? " (late)  " : "  ")
        .append(event.table());
    Row key = event.key();
    for (Column column : event.schema().keyColumns()) {
      line.append(' ').append(column.label()).append('=').append(literal(key, column));
    }
    appendValues(event, line);
    return Printable.escapeValue(line.toString());
  }

  private static void appendValues(ChangeEvent event, StringBuilder line) {
    Row before = event.before();
    Row after = event.after();
    Row shown = after == null ? before : after;
    String separator = "  ";
    for (Column column : event.schema().columns()) {
      if (shown == null || column.isKey()) {
        continue;
      }
      String value = literal(shown, column);
      boolean update = before != null && after != null;
      String old = before != null && update ? literal(before, column) : "NULL";
      if (!value.equals(old)) {
        line.append(separator)
            .append(column.label())
            .append('=')
            .append(update ? old + " → " : "")
            .append(value);
        separator = ", ";
      }
    }
  }

  private static String literal(Row row, Column column) {
    return literal(row.get(column.label()), column.type());
  }

  /** A value in full, with text in quotes, so that none passes for NULL or for a number. */
  public static String literal(@Nullable Object value, DataType type) {
    if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    }
    return value == null ? "NULL" : type.format(value);
  }
}
