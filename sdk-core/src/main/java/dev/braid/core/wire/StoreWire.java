package dev.braid.core.wire;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.checkpoint.CheckpointStore;

/** The binary form of what a {@link CheckpointStore} takes and gives. */
public final class StoreWire {
  private StoreWire() {}

  public static void putKey(CheckpointStore.Key key, ByteSink out) {
    out.putText(key.stream());
    out.putText(key.group());
  }

  public static CheckpointStore.Key key(ByteCursor in) {
    return new CheckpointStore.Key(in.text(), in.text());
  }

  public static void putEntry(CheckpointStore.Entry entry, ByteSink out) {
    out.putText(entry.version());
    out.putText(entry.state());
  }

  public static CheckpointStore.Entry entry(ByteCursor in) {
    return new CheckpointStore.Entry(in.text(), in.text());
  }
}
