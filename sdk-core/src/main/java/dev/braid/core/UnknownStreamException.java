package dev.braid.core;

import dev.braid.core.schema.Identifiers;
import dev.braid.core.schema.TableName;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** No stream has the name that was asked for. */
public final class UnknownStreamException extends BraidException {
  private static final long serialVersionUID = 1;

  public UnknownStreamException(String message) {
    super(message);
  }

  /** Nothing has this name. */
  public static UnknownStreamException among(TableName name, List<TableName> streams) {
    if (name.equals(TableName.ALL)) {
      return new UnknownStreamException(
          "This database is not captured as a whole. On Braid's engine, run ALTER DATABASE SET CDC = ON; otherwise name the streams.");
    }
    String known =
        streams.stream()
            .limit(20)
            .map(UnknownStreamException::typed)
            .collect(Collectors.joining(", "));
    return new UnknownStreamException(
        "There is no stream named "
            + name
            + ". "
            + (streams.isEmpty()
                ? "This database has none yet."
                : "This database has: " + known + ".")
            + " Make one with CREATE CDC "
            + Identifiers.quote(name.name())
            + " ON <table>.");
  }

  /** The name is that of a CDC object for which Phoenix keeps no lineage. */
  public static UnknownStreamException unlisted(TableName cdc) {
    return new UnknownStreamException(
        "The CDC object "
            + cdc
            + " has no stream in SYSTEM.CDC_STREAM_STATUS, as is so for one on a view. Phoenix records no splits"
            + " for it, so the order of its changes is unknown. Create a CDC object on the table, and read that.");
  }

  /** The name as it has to be typed, with quotes only if it needs them. */
  private static String typed(TableName name) {
    boolean plain = String.join(".", Identifiers.parse(name.toString())).equals(name.toString());
    return plain ? name.toString() : name.sql();
  }

  /** The name is a table's, whose CDC object is given if it has one. */
  public static UnknownStreamException table(TableName table, @Nullable TableName stream) {
    return new UnknownStreamException(
        stream != null
            ? table + " is a table. Read its stream, " + stream + "."
            : table
                + " is a table with no CDC. Run CREATE CDC "
                + Identifiers.quote(table.name() + "_CDC")
                + " ON "
                + table.sql()
                + ", and read that stream.");
  }
}
