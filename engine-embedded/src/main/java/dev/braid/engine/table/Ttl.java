package dev.braid.engine.table;

import com.google.common.primitives.Ints;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.names.Heading;
import dev.braid.engine.row.Image;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** When a table's rows expire. Only the thread that is writing may use it. */
public interface Ttl {
  /**
   * The millisecond from which a row is expired, or {@link Long#MAX_VALUE} for never.
   *
   * @param row in the table's newest schema
   * @param written the millisecond of its last commit
   */
  long expiry(Image row, long written);

  /** The columns that it reads. */
  default Set<Column> columns() {
    return Set.of();
  }

  /** The rule that a table's TTL property states, or null if its rows live for ever. */
  static @Nullable Ttl of(@Nullable String property, TableSchema schema, Supplier<Heading> names) {
    String text = property == null ? "0" : property.strip();
    if (text.matches("(?i)0+|NONE|FOREVER")) {
      return null;
    }
    if (!text.matches("[+-]?\\d+")) {
      return TtlCondition.of(text, schema, names.get());
    }
    Integer seconds = Ints.tryParse(text);
    if (seconds == null || seconds < 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "TTL cannot be "
              + text
              + ". Give seconds from 1 to "
              + Integer.MAX_VALUE
              + ", a condition in quotes, or 0 or NONE for no expiry.");
    }
    return (row, written) -> written + seconds * 1000L;
  }
}
