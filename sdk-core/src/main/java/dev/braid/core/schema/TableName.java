package dev.braid.core.schema;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;

/**
 * The name of a table or of a CDC object, as the database stores it.
 *
 * @param schema empty for none
 */
public record TableName(String schema, String name) {
  /** Names the stream of a whole database. */
  public static final TableName ALL = new TableName("", "*");

  /** Resolves the name of a stream, which may be {@code *}. */
  public static TableName parseStream(String text) {
    return text.strip().equals(ALL.name) ? ALL : parse(text);
  }

  /** Resolves a name as SQL does. */
  public static TableName parse(String text) {
    List<String> parts = Identifiers.parse(text);
    checkArgument(
        parts.size() == 1 || parts.size() == 2,
        "'%s' is not a SQL name. Write name or schema.name, with double quotes around a part that is case-sensitive or has other characters than letters, digits and _.",
        text);
    return parts.size() == 1
        ? new TableName("", parts.get(0))
        : new TableName(parts.get(0), parts.get(1));
  }

  /** The name as SQL text, quoted. */
  public String sql() {
    return (schema.isEmpty() ? "" : Identifiers.quote(schema) + ".") + Identifiers.quote(name);
  }

  /** The name as the system tables spell it, with no quotes. */
  @Override
  public String toString() {
    return schema.isEmpty() ? name : schema + "." + name;
  }
}
