package dev.braid.server.stream;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.MonoSink;
import reactor.core.scheduler.Schedulers;

/**
 * The clients that wait for a stream's next change. A crowd is woken a few at a time, as a write to
 * a socket costs far more than the bytes in it: those who wait longer get several commits in one
 * write, and other requests are not queued behind a thousand of them.
 */
final class Waiters {
  /**
   * Woken in each millisecond. At some 20 microseconds a write, that leaves half of the machine.
   */
  private static final int SLICE = 25 * Runtime.getRuntime().availableProcessors();

  private final Set<MonoSink<Void>> waiting = new LinkedHashSet<>();
  private final Queue<MonoSink<Void>> due = new ArrayDeque<>();
  private boolean waking;

  synchronized void add(MonoSink<Void> client) {
    waiting.add(client);
    client.onCancel(() -> remove(client));
  }

  private synchronized void remove(MonoSink<Void> client) {
    waiting.remove(client);
  }

  void wakeAll() {
    synchronized (this) {
      due.addAll(waiting);
      waiting.clear();
      if (waking) {
        return;
      }
      waking = true;
    }
    wakeSlice();
  }

  private void wakeSlice() {
    List<MonoSink<Void>> slice = new ArrayList<>();
    synchronized (this) {
      while (slice.size() < SLICE && !due.isEmpty()) {
        slice.add(due.remove());
      }
      waking = !due.isEmpty();
      if (waking) {
        Schedulers.parallel().schedule(this::wakeSlice, 1, TimeUnit.MILLISECONDS);
      }
    }
    slice.forEach(MonoSink::success);
  }
}
