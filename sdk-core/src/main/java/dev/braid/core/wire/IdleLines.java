package dev.braid.core.wire;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The connections that wait for a next call. All clients share them, so none needs closing. */
final class IdleLines {
  /** One is kept at least this long, and at most twice. A server keeps its end for a minute. */
  private static final Duration KEPT = Duration.ofSeconds(10);

  private record Idle(HttpLine line, long sweep) {}

  /** The last one used comes first. */
  private final Map<Peer, Deque<Idle>> byPeer = new HashMap<>();

  private long sweeps;
  private boolean sweeping;

  synchronized HttpLine take(Peer peer) {
    Deque<Idle> idle = byPeer.get(peer);
    return idle == null || idle.isEmpty() ? new HttpLine() : idle.pop().line;
  }

  synchronized void giveBack(Peer peer, HttpLine line) {
    byPeer.computeIfAbsent(peer, unused -> new ArrayDeque<>()).push(new Idle(line, sweeps));
    if (!sweeping) {
      sweepLater();
    }
  }

  /** When one has died, the others most likely have too, and each would cost a try. */
  synchronized void closeAll(Peer peer) {
    Deque<Idle> idle = byPeer.remove(peer);
    if (idle != null) {
      idle.forEach(each -> each.line.close());
    }
  }

  private void sweepLater() {
    sweeping = true;
    CompletableFuture.delayedExecutor(KEPT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(this::sweep);
  }

  private synchronized void sweep() {
    for (Deque<Idle> idle : byPeer.values()) {
      while (!idle.isEmpty() && idle.getLast().sweep < sweeps) {
        idle.removeLast().line.close();
      }
    }
    byPeer.values().removeIf(Deque::isEmpty);
    sweeps++;
    sweeping = false;
    if (!byPeer.isEmpty()) {
      sweepLater();
    }
  }
}
