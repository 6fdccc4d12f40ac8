package dev.braid.engine.group;

import dev.braid.core.delivery.DeliveryStatus;
import java.time.Duration;

/**
 * A stream's delivery at one moment. It holds no secret.
 *
 * @param lag the age of the oldest event after its checkpoint
 */
public record DeliverySummary(String kind, String target, DeliveryStatus status, Duration lag) {}
