package dev.braid.server.stream;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a tail for each stream for as long as it has clients. */
final class Tails {
  private record Shared(Tail tail, int clients) {}

  private final Map<String, Shared> byIdentity = new ConcurrentHashMap<>();

  /** It blocks. */
  Tail acquire(ServedStream stream) {
    return requireNonNull(
            byIdentity.compute(
                stream.identity(),
                (identity, shared) ->
                    shared == null
                        ? new Shared(new Tail(stream), 1)
                        : new Shared(shared.tail, shared.clients + 1)))
        .tail;
  }

  /** It blocks. */
  void release(ServedStream stream) {
    byIdentity.computeIfPresent(
        stream.identity(),
        (identity, shared) -> {
          if (shared.clients > 1) {
            return new Shared(shared.tail, shared.clients - 1);
          }
          shared.tail.close();
          return null;
        });
  }

  int clients() {
    return byIdentity.values().stream().mapToInt(Shared::clients).sum();
  }
}
