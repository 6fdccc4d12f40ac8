package dev.braid.examples.cache;

import dev.braid.core.ChangeEvent;
import dev.braid.spring.ChangeListener;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The roles of signed-in users. It has no timers: the table's TTL alone says when a session ends.
 */
@Component
final class SessionCache {
  private final Map<String, String> roles = new ConcurrentHashMap<>();
  private final AtomicInteger queries = new AtomicInteger();
  private final JdbcClient sql;

  SessionCache(JdbcClient sql) {
    this.sql = sql;
  }

  /**
   * An eviction waits for a load of its key, so a value that went stale meanwhile does not stay.
   */
  Optional<String> role(String session) {
    return Optional.ofNullable(roles.computeIfAbsent(session, this::load));
  }

  private @Nullable String load(String session) {
    queries.incrementAndGet();
    return sql.sql("SELECT role FROM sessions WHERE id = ?")
        .param(session)
        .query(String.class)
        .optional()
        .orElse(null);
  }

  /** With no group, each instance of the application hears of every update, delete and expiry. */
  @ChangeListener(stream = "sessions_cdc")
  void evict(ChangeEvent change) {
    roles.remove(change.key().getString("id"));
  }

  int queries() {
    return queries.get();
  }
}
