package dev.braid.engine.timeline;

import com.google.common.collect.Sets;
import dev.braid.engine.storage.Layout;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Those who want to know when there may be more to read. */
public final class Watchers {
  private static final System.Logger LOG = System.getLogger(Watchers.class.getName());

  /** Stands for every table. No table has this id. */
  public static final int ANY_TABLE = Layout.DATABASE;

  private final Map<Integer, List<Runnable>> byTable = new ConcurrentHashMap<>();

  /** Returns what ends the calls. */
  public Runnable add(int table, Runnable listener) {
    // An object of its own, so that a listener that was added twice is removed once for each.
    Runnable entry = () -> call(listener);
    List<Runnable> listeners = byTable.computeIfAbsent(table, key -> new CopyOnWriteArrayList<>());
    listeners.add(entry);
    return () -> listeners.remove(entry);
  }

  void wake(@Nullable Step done) {
    if (done == null) {
      return;
    }
    Sets.union(done.touched, done.edited).forEach(this::wake);
    if (!done.touched.isEmpty()) {
      wake(ANY_TABLE);
    }
  }

  private void wake(int table) {
    byTable.getOrDefault(table, List.of()).forEach(Runnable::run);
  }

  void wakeAll() {
    byTable.keySet().forEach(this::wake);
  }

  /** The commit is durable by now, so a listener's failure must not look like the commit's. */
  private static void call(Runnable listener) {
    try {
      listener.run();
    } catch (RuntimeException e) {
      LOG.log(System.Logger.Level.WARNING, "A listener for commits failed.", e);
    }
  }
}
