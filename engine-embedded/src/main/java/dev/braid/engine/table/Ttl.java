package dev.braid.engine.table;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Durations;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.names.Heading;
import dev.braid.engine.row.Image;
import java.time.Duration;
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
    Duration life;
    if (text.matches("[+-]?\\d+")) {
      life = Duration.ofSeconds(requireNonNullElse(Ints.tryParse(text), 0));
    } else if (Durations.isOne(text)) {
      life = Durations.parse(text);
    } else if (text.matches("(?i)(?:[\\d.]++\\s*+[a-z]++\\s*+)++")) {
      // No condition looks so, and its syntax error would mislead.
      life = Duration.ZERO;
    } else {
      return TtlCondition.of(text, schema, names.get());
    }
    if (life.toSeconds() < 1 || life.toSeconds() > Integer.MAX_VALUE) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "TTL cannot be "
              + text
              + ". Give seconds from 1 to "
              + Integer.MAX_VALUE
              + ", one number of minutes, hours, days or weeks, as in '30 days', a condition in quotes, or 0 or NONE for no expiry.");
    }
    long millis = life.toMillis();
    return (row, written) -> written + millis;
  }
}
