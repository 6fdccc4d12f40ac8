package dev.braid.reactor;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.braid.core.BraidException;
import dev.braid.core.reader.Reading;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Waits until workers and subscribers have dealt with what has been committed so far. */
final class CatchUp {
  private static final long PAUSE_MILLIS = 2;

  private final Client.User user;
  private @Nullable Hlc target;

  private CatchUp(Client.User user) {
    this.user = user;
  }

  static Mono<Void> of(List<Client.User> users, Duration timeout) {
    return Calls.blocking(
            () -> {
              Stopwatch waited = Stopwatch.createStarted();
              List<CatchUp> behind = new ArrayList<>(Lists.transform(users, CatchUp::new));
              while (true) {
                behind.removeIf(CatchUp::isDone);
                if (behind.isEmpty()) {
                  return users;
                }
                if (waited.elapsed().compareTo(timeout) >= 0) {
                  throw behind.get(0).user.behind(timeout);
                }
                Thread.sleep(PAUSE_MILLIS);
              }
            })
        .then();
  }

  private boolean isDone() {
    if (user.isOver()) {
      return true;
    }
    Reading reading = user.reading();
    if (target == null && reading != null) {
      // Late events are asked for before the target is fixed, so that reaching it includes them.
      reading.feeds().forEach(Feed::lookForLate);
      user.wake();
      try {
        target = reading.feeds().get(0).now();
      } catch (SQLException | BraidException e) {
        // The user meets the same failure, and either rides it out or ends.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        return false;
      }
      user.wake();
    }
    return target != null && user.hasReached(target);
  }
}
