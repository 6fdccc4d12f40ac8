package dev.braid.engine.session;

import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that can be named after FROM. */
public record Relation(TableName name, Kind kind, List<Attribute> attributes) {
  /** What a relation is. */
  public enum Kind {
    TABLE,
    CDC,
    SYSTEM_TABLE,
    VIEW
  }

  /**
   * One of its columns, which also tells its place in the primary key.
   *
   * @param defaultValue the DEFAULT as SQL text, or null
   */
  public record Attribute(Column column, boolean nullable, @Nullable String defaultValue) {}
}
