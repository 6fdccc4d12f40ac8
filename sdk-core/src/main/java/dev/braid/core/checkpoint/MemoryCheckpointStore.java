package dev.braid.core.checkpoint;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Groups that live in this object. */
final class MemoryCheckpointStore implements CheckpointStore {
  private final Map<Key, Entry> entries = new ConcurrentHashMap<>();

  @Override
  public @Nullable Entry load(Key key) {
    return entries.get(key);
  }

  @Override
  public @Nullable Entry swap(Key key, @Nullable String expectedVersion, Entry next) {
    return entries.compute(
        key,
        (unused, stored) ->
            Objects.equals(stored == null ? null : stored.version(), expectedVersion)
                ? next
                : stored);
  }

  @Override
  public void delete(Key key) {
    entries.remove(key);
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
