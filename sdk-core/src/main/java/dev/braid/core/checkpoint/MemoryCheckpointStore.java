package dev.braid.core.checkpoint;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Groups that live in this object. */
final class MemoryCheckpointStore implements CheckpointStore {
  private record Watch(Key key, Runnable listener) {}

  private final Map<Key, Entry> entries = new ConcurrentHashMap<>();
  private final List<Watch> watches = new CopyOnWriteArrayList<>();

  @Override
  public @Nullable Entry load(Key key) {
    return entries.get(key);
  }

  @Override
  public @Nullable Entry swap(Key key, @Nullable String expectedVersion, Entry next) {
    Entry result =
        entries.compute(
            key,
            (unused, stored) ->
                Objects.equals(stored == null ? null : stored.version(), expectedVersion)
                    ? next
                    : stored);
    if (next.equals(result)) {
      tell(key);
    }
    return result;
  }

  @Override
  public void delete(Key key) {
    entries.remove(key);
    tell(key);
  }

  @Override
  public Runnable watch(Key key, Runnable listener) {
    Watch watch = new Watch(key, listener);
    watches.add(watch);
    return () -> watches.remove(watch);
  }

  private void tell(Key key) {
    for (Watch watch : watches) {
      if (watch.key.equals(key)) {
        watch.listener.run();
      }
    }
  }

  @Override
  public List<String> groups(String stream) {
    return entries.keySet().stream()
        .filter(key -> key.stream().equals(stream))
        .map(Key::group)
        .sorted()
        .toList();
  }
}
