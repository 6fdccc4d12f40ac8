package dev.braid.engine.catalog;

import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.time.Hlc;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a change stream delivers.
 *
 * @param target may be shown, as the options may not
 * @param since the stream reaches back to the changes after this; null if it starts at its creation
 * @param end how it halted or finished, until it is resumed
 */
public record StreamDelivery(
    String kind,
    String target,
    Map<String, String> options,
    @Nullable Hlc since,
    @Nullable DeliveryStatus end) {
  public StreamDelivery ended(@Nullable DeliveryStatus how) {
    return new StreamDelivery(kind, target, options, since, how);
  }

  public boolean isFinished() {
    return end != null && end.state() == DeliveryStatus.State.FINISHED;
  }

  @Override
  public String toString() {
    return kind + " to " + target;
  }
}
