package dev.braid.delivery.kafka;

import dev.braid.core.event.EventJson;
import dev.braid.core.event.PackedEvent;

/** Braid's own JSON of an event, keyed by its {@code table} and {@code key}. */
final class EventFormat implements Format {
  private final JsonBuffer buffer;
  private final EventJson events;

  EventFormat(JsonBuffer buffer) {
    this.buffer = buffer;
    events = new EventJson(buffer.out());
  }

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
