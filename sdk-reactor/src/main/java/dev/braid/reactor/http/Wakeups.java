package dev.braid.reactor.http;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.wire.FeedName;
import dev.braid.core.wire.ServerClient;
import dev.braid.core.wire.SourceCall;
import dev.braid.core.wire.Wire;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Passes on a server's news of commits, over one open reply for each stream. The server signals as
 * soon as it is watching, so a commit that was made while no reply was open is not missed.
 */
final class Wakeups {
  private static final Duration RECONNECT_PAUSE = Duration.ofMillis(250);

  private record Topic(FeedName feed, boolean anyCommit) {}

  private final ServerClient server;
  private final Map<Topic, Line> lines = new HashMap<>();
  private boolean closed;

  Wakeups(ServerClient server) {
    this.server = server;
  }

  /** Returns what ends the calls. */
  synchronized Runnable add(FeedName feed, boolean anyCommit, Runnable listener) {
    Line line = lines.computeIfAbsent(new Topic(feed, anyCommit), Line::new);
    line.listeners.add(listener);
    if (line.reply == null) {
      line.connect();
    }
    return () -> line.listeners.remove(listener);
  }

  void close() {
    List<Line> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(lines.values());
    }
    open.forEach(Line::hangUp);
  }

  /** It outlives its last listener until the next heartbeat, as another often follows at once. */
  private final class Line {
    private final Topic topic;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable CompletableFuture<Void> reply;

    Line(Topic topic) {
      this.topic = topic;
    }

    void connect() {
      synchronized (Wakeups.this) {
        if (closed || listeners.isEmpty()) {
          lines.remove(topic);
          return;
        }
        ByteSink request = new ByteSink(128);
        topic.feed.write(request);
        Wire.putFlag(topic.anyCommit, request);
        CompletableFuture<Void> next =
            server.listen(SourceCall.WATCH.path(), request, Wire.SILENCE, this::onBytes);
        reply = next;
        var unused =
            next.whenCompleteAsync(
                (nothing, failure) -> connect(),
                CompletableFuture.delayedExecutor(
                    RECONNECT_PAUSE.toMillis(), TimeUnit.MILLISECONDS));
      }
    }

    private void onBytes(boolean signalled) {
      if (signalled) {
        listeners.forEach(Runnable::run);
      } else if (listeners.isEmpty()) {
        hangUp();
      }
    }

    void hangUp() {
      CompletableFuture<Void> open = reply;
      if (open != null) {
        open.cancel(true);
      }
    }
  }
}
