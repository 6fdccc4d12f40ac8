package dev.braid.delivery.webhook;

import dev.braid.core.Position;
import org.jspecify.annotations.Nullable;

/**
 * What every try of one POST has in common.
 *
 * @param events how many the body has
 * @param end the checkpoint once it is accepted; null if that has to wait for a later request
 * @param lookup finds its one event again, if that is too large to store
 */
@SuppressWarnings("ArrayRecordComponent") // A body is never changed, nor are requests compared.
record Request(
    String id, byte[] body, int events, @Nullable Position end, @Nullable Lookup lookup) {
  @Override
  public String toString() {
    return id;
  }
}
