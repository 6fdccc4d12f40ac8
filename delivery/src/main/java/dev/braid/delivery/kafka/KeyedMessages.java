package dev.braid.delivery.kafka;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.TableName;
import dev.braid.delivery.kafka.publish.Messages;
import dev.braid.delivery.kafka.publish.Outlet;
import dev.braid.delivery.kafka.publish.Topic;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** One record for each change, and a tombstone after a delete where the format has one. */
final class KeyedMessages implements Messages {
  private final Outlet outlet;
  private final Function<TableName, String> naming;
  private final Format format;
  private final Map<TableName, String> names = new HashMap<>();

  KeyedMessages(Outlet outlet, Function<TableName, String> naming, Format format) {
    this.outlet = outlet;
    this.naming = naming;
    this.format = format;
  }

  @Override
  public void write(PackedEvent event) throws InterruptedException {
    Topic topic = outlet.topic(names.computeIfAbsent(event.schema().table(), naming));
    byte[] key = format.key(event);
    outlet.send(event, topic, key, format.value(event), null);
    if (event.isDelete() && format.buries(topic)) {
      outlet.send(event, topic, key, null, null);
    }
  }
}
