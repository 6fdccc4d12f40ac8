/** Changefeeds in Kafka, and the transactions that a consumer makes of them. */
@NullMarked
package dev.braid.delivery.changefeed;

import org.jspecify.annotations.NullMarked;
