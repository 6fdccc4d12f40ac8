package dev.braid.core.type;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Who wrote a "CDC JSON" value.
 *
 * @param phoenixZone the zone of Phoenix's servers, or null for Braid's engine
 */
public record ImageDialect(@Nullable ZoneId phoenixZone) {
  public static final ImageDialect ENGINE = new ImageDialect(null);
}
