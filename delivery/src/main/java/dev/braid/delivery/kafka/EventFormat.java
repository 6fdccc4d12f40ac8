package dev.braid.delivery.kafka;

import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.event.EventJson;
import dev.braid.core.event.PackedEvent;
import dev.braid.delivery.kafka.publish.Topic;

/** Braid's own JSON of an event, keyed by its {@code table} and {@code key}. */
final class EventFormat implements Format {
  private final JsonBuffer buffer = new JsonBuffer();
  private final EventJson events = new EventJson(buffer);

  @Override
  public byte[] key(PackedEvent event) {
    events.writeRowName(event);
    return buffer.take();
  }

  @Override
  public byte[] value(PackedEvent event) {
    events.write(event);
    return buffer.take();
  }

  @Override
  public boolean buries(Topic topic) {
    return topic.compacted();
  }
}
