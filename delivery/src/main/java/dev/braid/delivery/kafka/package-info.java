/** Kafka as an output, and the formats of its records. */
@NullMarked
package dev.braid.delivery.kafka;

import org.jspecify.annotations.NullMarked;
