package dev.braid.core.type;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How a value was turned into text.
 *
 * @param phoenixZone the zone of the Phoenix servers that printed it, or null for {@link #PLAIN}
 */
public record ImageDialect(@Nullable ZoneId phoenixZone) {
  /** With none of Phoenix's habits: times are in UTC, and zero bytes are not escaped. */
  public static final ImageDialect PLAIN = new ImageDialect(null);
}
