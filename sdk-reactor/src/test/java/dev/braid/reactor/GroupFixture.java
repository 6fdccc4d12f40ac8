package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.id;

import dev.braid.core.ChangeEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import reactor.core.publisher.Mono;

/** A database, and a group on its stream that retries quickly. */
abstract class GroupFixture {
  final TestDatabase db = new TestDatabase();
  final Braid braid = Braid.connect(db.url);
  final ChangeStream orders = braid.stream("orders_cdc");
  final ConsumerGroup group =
      orders.group("g").backoff(Duration.ofMillis(1), Duration.ofMillis(20));
  final List<Long> done = Collections.synchronizedList(new ArrayList<>());

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  Mono<Void> finish(ChangeEvent event) {
    return Mono.fromRunnable(() -> done.add(id(event)));
  }

  /** The ids that the group gets when it is next started. */
  List<Long> remaining() {
    List<Long> ids = new ArrayList<>();
    orders
        .untilNow()
        .group("g")
        .process(event -> Mono.fromRunnable(() -> ids.add(id(event))))
        .run()
        .block(PATIENCE);
    return ids;
  }
}
