package dev.braid.core;

import dev.braid.core.schema.Column;
import dev.braid.core.type.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row, or a part of one. It is immutable and decodes a value only when asked for it.
 *
 * <p>Names resolve as in SQL: {@code "total"} finds {@code TOTAL}, and {@code "f1.b"} a column in a
 * family. A name that is spelled exactly as stored is found without quotes. A column that this row
 * does not hold reads as null, but a name that the table never had is an {@link
 * IllegalArgumentException}. So is a value that the class asked for cannot hold, such as NULL for a
 * primitive.
 *
 * <p>Rows are equal if they hold the same columns with the same values, so a key can key a map.
 */
public interface Row {
  /** The columns that the row holds, NULL ones included. One that was never written is left out. */
  List<Column> columns();

  /** Whether the row holds the column, if only as NULL. */
  boolean has(String column);

  /** The value in the class that {@link DataType} lists for its type. */
  @Nullable Object get(String column);

  /** The value as a class: any number class, {@code String}, an enum, a UUID or a time class. */
  <T> @Nullable T get(String column, Class<T> type);

  /**
   * Binds the row to a record, matching {@code ORDER_ID} to {@code orderId}. Every component needs
   * a column that some version of the table has, unless it is an {@code Optional}.
   */
  <T extends Record> T as(Class<T> type);

  /** The values by column label, in column order. */
  Map<String, @Nullable Object> toMap();

  default @Nullable String getString(String column) {
    return get(column, String.class);
  }

  default @Nullable BigDecimal getBigDecimal(String column) {
    return get(column, BigDecimal.class);
  }

  default @Nullable Instant getInstant(String column) {
    return get(column, Instant.class);
  }

  default byte @Nullable [] getBytes(String column) {
    return get(column, byte[].class);
  }

  default long getLong(String column) {
    return required(column, Long.class);
  }

  default int getInt(String column) {
    return required(column, Integer.class);
  }

  default double getDouble(String column) {
    return required(column, Double.class);
  }

  default boolean getBoolean(String column) {
    return required(column, Boolean.class);
  }

  private <T> T required(String column, Class<T> type) {
    T value = get(column, type);
    if (value == null) {
      throw new IllegalArgumentException(
          "Column "
              + column
              + " is NULL. Read it with get(\""
              + column
              + "\", "
              + type.getSimpleName()
              + ".class).");
    }
    return value;
  }
}
