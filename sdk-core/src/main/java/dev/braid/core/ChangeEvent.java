package dev.braid.core;

import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import org.jspecify.annotations.Nullable;

/** One change of one row. It is an immutable value, and equal to its own redeliveries. */
public interface ChangeEvent {
  /** The table's name as stored, such as {@code ORDERS} or {@code SALES.ORDERS}. */
  default String table() {
    return schema().table().toString();
  }

  /** The version of the table's shape that this event has. */
  TableSchema schema();

  Operation operation();

  /** Whether the row is gone, by a statement or by expiry. */
  default boolean isDelete() {
    return operation() == Operation.DELETE || operation() == Operation.TTL_DELETE;
  }

  /** The primary key's columns. */
  Row key();

  /** The whole row before the change. Null for an insert, and without {@link Scope#PRE}. */
  @Nullable Row before();

  /** The whole row after the change. Null for a delete, and without {@link Scope#POST}. */
  @Nullable Row after();

  /**
   * The other columns than the key that were written. Null for a delete, and without {@link
   * Scope#CHANGE}.
   */
  @Nullable Row changed();

  /** {@link #before} bound to a record, as {@link Row#as} does it. */
  default <T extends Record> @Nullable T before(Class<T> type) {
    Row row = before();
    return row == null ? null : row.as(type);
  }

  /** {@link #after} bound to a record, as {@link Row#as} does it. */
  default <T extends Record> @Nullable T after(Class<T> type) {
    Row row = after();
    return row == null ? null : row.as(type);
  }

  /** The commit's timestamp. On the engine, all events of a transaction share it, and no others. */
  Hlc timestamp();

  /** Rises with each change of a row, so that a sink can reject a stale write. */
  default long version() {
    return timestamp().value();
  }

  /**
   * The engine's database-wide event number, which rises in commit order. 0 on Phoenix and in a
   * snapshot.
   */
  long lsn();

  /** The partition that held the row, or {@code "snapshot"}. */
  String partitionId();

  /** Names this change: the same on every redelivery and through every source. */
  String id();

  Origin origin();

  /** Whether Phoenix showed this event after newer ones were delivered. Never on the engine. */
  boolean isLate();
}
