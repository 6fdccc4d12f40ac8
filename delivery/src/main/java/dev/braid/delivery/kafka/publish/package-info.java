/** Sends records to Kafka exactly once, for the outputs that say what those records are. */
@NullMarked
package dev.braid.delivery.kafka.publish;

import org.jspecify.annotations.NullMarked;
