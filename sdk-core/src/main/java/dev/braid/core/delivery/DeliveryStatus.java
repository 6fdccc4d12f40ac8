package dev.braid.core.delivery;

import org.jspecify.annotations.Nullable;

/**
 * What a delivery is doing.
 *
 * @param lastError why it is retrying or has halted, or else the last failure that it got over. It
 *     holds no secret and nothing of a row.
 */
public record DeliveryStatus(State state, @Nullable String lastError) {
  /** Where a delivery is in its life. */
  public enum State {
    /** It waits for the lease, which another relay may have. */
    STANDBY,
    RUNNING,
    /** Its last try failed, and it will try again. */
    RETRYING,
    /** So many tries have failed that it only probes its target, until that is back. */
    CIRCUIT_OPEN,
    /**
     * It met something that trying again will not mend, and keeps its changes until it is resumed.
     */
    HALTED,
    PAUSED,
    /** It has delivered all that it was asked to. */
    FINISHED,
    STOPPED
  }
}
