/** Signed, batched POSTs, by the Standard Webhooks specification. */
@NullMarked
package dev.braid.delivery.webhook;

import org.jspecify.annotations.NullMarked;
