package dev.braid.server.stream;

import dev.braid.core.ChangesExpiredException;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * A stream's newest changes, read and written out once for all the clients that have caught up.
 * Clients take from it at their own pace, so none holds back another or makes it grow.
 */
final class Tail {
  private static final int KEPT_BYTES = 2 << 20;

  private final Deque<Frames> pieces = new ArrayDeque<>();
  private final Waiters waiters = new Waiters();
  private final Disposable reading;
  private long bytes;

  /** Every change after this that has been read is among the pieces. */
  private Cursor floor = Cursor.after(Hlc.MAX);

  private @Nullable Throwable failure;

  /** It blocks. After a gap it starts again at the head, and each client finds its own loss. */
  Tail(ServedStream stream) {
    reading =
        Flux.defer(() -> stream.follow(startAt(stream.head())))
            .retryWhen(Retry.indefinitely().filter(ChangesExpiredException.class::isInstance))
            .subscribe(
                stretch -> add(Frames.of(stretch.events())),
                cause -> change(() -> failure = cause));
  }

  private Cursor startAt(Cursor head) {
    change(
        () -> {
          pieces.clear();
          bytes = 0;
          floor = head;
        });
    return head;
  }

  private void add(List<Frames> more) {
    change(
        () -> {
          for (Frames piece : more) {
            pieces.add(piece);
            bytes += piece.bytes().length;
          }
          while (bytes > KEPT_BYTES) {
            Frames oldest = pieces.remove();
            bytes -= oldest.bytes().length;
            floor = oldest.end();
          }
        });
  }

  private void change(Runnable change) {
    synchronized (this) {
      change.run();
    }
    waiters.wakeAll();
  }

  /** Whether it has all the changes after a cursor that have been read. */
  synchronized boolean reachesBackTo(Cursor cursor) {
    return floor.compareTo(cursor) <= 0;
  }

  /**
   * The next piece after a cursor; null if there is none yet, or if it does not reach back so far.
   */
  @Nullable Frames after(Cursor cursor) {
    Deque<Frames> due = new ArrayDeque<>(2);
    synchronized (this) {
      if (!reachesBackTo(cursor)) {
        return null;
      }
      int size = 0;
      for (Iterator<Frames> newest = pieces.descendingIterator(); newest.hasNext(); ) {
        Frames piece = newest.next();
        if (piece.isBehind(cursor)) {
          break;
        }
        due.addFirst(piece);
        for (size += piece.bytes().length; size > Frames.PIECE_BYTES && due.size() > 1; ) {
          size -= due.removeLast().bytes().length;
        }
      }
    }
    return due.isEmpty() ? null : Frames.after(cursor, due);
  }

  /** Completes when a client at a cursor has something to do, and fails if the stream has. */
  Mono<Void> news(Cursor cursor) {
    return Mono.create(
        sink -> {
          Throwable cause;
          synchronized (this) {
            cause = failure;
            if (cause == null
                && reachesBackTo(cursor)
                && (pieces.isEmpty() || pieces.getLast().isBehind(cursor))) {
              waiters.add(sink);
              return;
            }
          }
          if (cause == null) {
            sink.success();
          } else {
            sink.error(cause);
          }
        });
  }

  void close() {
    reading.dispose();
  }
}
