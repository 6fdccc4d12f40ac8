/** Publishes changes to Kafka, exactly once. */
@NullMarked
package dev.braid.delivery.kafka;

import org.jspecify.annotations.NullMarked;
