package dev.braid.spring;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Row;
import org.jspecify.annotations.Nullable;

/**
 * A change whose rows bind to a record, as {@link Row#as} does it, when they are asked for.
 *
 * @param event has the rest: the table, the id, the timestamp and the version
 */
public record Change<T extends Record>(ChangeEvent event, Class<T> type) {
  public Operation operation() {
    return event.operation();
  }

  /** Whether the row is gone, by a statement or by expiry. */
  public boolean isDelete() {
    return event.isDelete();
  }

  /** The primary key's columns. */
  public Row key() {
    return event.key();
  }

  /** The row before the change; null for an insert. */
  public @Nullable T before() {
    return event.before(type);
  }

  /** The row after the change; null for a delete. */
  public @Nullable T after() {
    return event.after(type);
  }
}
