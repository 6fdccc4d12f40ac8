package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.upsert;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class StoredGroupTest extends GroupFixture {
  @Test
  void aWorkerWhoseStoreLosesItsTableFailsAndANewOneStartsAfresh() {
    db.write(1);
    Worker worker = group.process(this::finish).start();
    waitUntil(() -> done.size() == 1);

    db.run("DROP TABLE BRAID_GROUPS");

    assertThatThrownBy(() -> worker.terminated().block(PATIENCE)).hasMessageContaining("dropped");
    assertThat(remaining()).containsExactly(1L);
  }

  @Test
  void twoStreamsOfOneGroupAndTwoGroupsOfOneNameKeepTheirOwnCheckpoints() {
    db.run(
        "CREATE TABLE other (id BIGINT PRIMARY KEY, v BIGINT)",
        "CREATE CDC other_cdc ON other",
        "UPSERT INTO other VALUES (9, 9)",
        upsert(1, 1));

    braid.stream("other_cdc", "orders_cdc")
        .untilNow()
        .group("g")
        .process(this::finish)
        .run()
        .block(PATIENCE);

    assertThat(done).containsExactlyInAnyOrder(1L, 9L);
    assertThat(remaining()).containsExactly(1L);
  }

  @Test
  void aGroupsStartIsFixedWhenItFirstStarts() {
    db.write(1);
    orders
        .from(Start.now())
        .group("g")
        .process(this::finish)
        .start()
        .stop(PATIENCE)
        .block(PATIENCE);
    db.write(2);

    orders.from(Start.now()).untilNow().group("g").process(this::finish).run().block(PATIENCE);

    assertThat(done).containsExactly(2L);
  }

  @Test
  void aStoppedGroupIsBehindOnlyWhereChangesAreUnread() {
    db.write(1);
    orders.untilNow().group("g").process(this::finish).run().block(PATIENCE);
    db.run("ALTER TABLE orders SPLIT AT (10)", "ALTER TABLE orders MERGE (1), (20)");
    db.moveClock(Duration.ofMinutes(10));
    assertThat(group.info().block(PATIENCE).lag()).isZero();

    db.write(2);
    db.moveClock(Duration.ofMinutes(1));
    assertThat(group.info().block(PATIENCE).partitions())
        .singleElement()
        .satisfies(
            front -> {
              assertThat(front.partition())
                  .isEqualTo(orders.untilNow().events().blockLast(PATIENCE).partitionId());
              assertThat(front.lag()).isBetween(Duration.ofMinutes(1), Duration.ofMinutes(9));
            });
  }

  @Test
  void aGroupIsNeitherStartedInTheFutureNorMovedThere() {
    Start future = Start.at(Instant.parse("2099-01-01T00:00:00Z"));
    assertThatThrownBy(
            () ->
                orders
                    .from(future)
                    .untilNow()
                    .group("g")
                    .process(this::finish)
                    .run()
                    .block(PATIENCE))
        .hasMessageContaining("still to come");
    assertThat(group.info().block(PATIENCE)).isNull();

    group.seek(Start.earliest()).block(PATIENCE);
    assertThatThrownBy(() -> group.seek(future).block(PATIENCE))
        .hasMessageContaining("still to come");

    db.write(1);
    assertThat(remaining()).containsExactly(1L);
  }

  @Test
  void aRunningGroupCanBeListedMovedAndDropped() {
    db.write(1, 1, 2);
    group.seek(Start.earliest()).block(PATIENCE);
    db.moveClock(Duration.ofMinutes(1));
    assertThat(group.info().block(PATIENCE).lag()).isGreaterThanOrEqualTo(Duration.ofMinutes(1));
    Worker worker = group.process(this::finish).start();
    waitUntil(() -> group.info().block().lag().isZero());
    assertThat(group.info().block(PATIENCE).members()).containsExactly(worker.status().id());

    group.seek(Start.snapshot()).block(PATIENCE);
    waitUntil(() -> done.size() == 5);
    db.write(3);
    waitUntil(() -> done.size() == 6);
    assertThat(done).containsExactly(1L, 1L, 2L, 1L, 2L, 3L);

    assertThat(group.drop().block(PATIENCE)).isTrue();
    assertThatThrownBy(() -> worker.terminated().block(PATIENCE)).hasMessageContaining("dropped");
    assertThat(orders.groups().collectList().block(PATIENCE)).isEmpty();
  }

  @Test
  void aGroupBehindAGapOrOnAReplacedStreamFailsUntilItIsMoved() {
    db.run("ALTER TABLE orders SET \"phoenix.max.lookback.age.seconds\" = 3600");
    group.seek(Start.earliest()).block(PATIENCE);
    db.write(1);
    db.moveClock(Duration.ofHours(2));
    db.run(upsert(2, 1), "ALTER TABLE orders COMPACT");

    assertThatThrownBy(this::remaining).isInstanceOf(ChangesExpiredException.class);
    assertThat(group.info().block(PATIENCE).partitions().get(0).problem()).contains("expired");
    group.seek(Start.earliest()).block(PATIENCE);
    assertThat(remaining()).containsExactly(2L);

    db.run("DROP CDC orders_cdc ON orders", "CREATE CDC orders_cdc ON orders", upsert(3, 1));
    assertThatThrownBy(this::remaining).isInstanceOf(StreamReplacedException.class);
    group.seek(Start.earliest()).block(PATIENCE);
    assertThat(remaining()).containsExactly(3L);
  }

  @Test
  void settingsThatCannotWorkAreRefusedAtTheStart() {
    remaining();

    assertThatThrownBy(() -> braid.stream("nope").group("g").process(this::finish).start())
        .isInstanceOf(UnknownStreamException.class);
    assertThatThrownBy(() -> group.processTransactions(transaction -> Mono.empty()).start())
        .hasMessageContaining("processes events");
    assertThatThrownBy(() -> group.deadLetter((event, cause) -> Mono.empty()).process(this::finish))
        .hasMessageContaining("Add retry(n)");
    assertThatThrownBy(() -> group.resumeFrom(Mono.empty()).process(this::finish))
        .hasMessageContaining("processTransactions");
    assertThatThrownBy(() -> orders.group(" ")).hasMessageContaining("name");
  }

  /** With a lease of a day, no beat could be what tells them. */
  @Test
  void idleWorkersAreWokenByEachOthersWritesAndByAMove() {
    db.run("ALTER TABLE orders SPLIT AT (10)");
    db.write(1);
    Processor processor = group.lease(Duration.ofDays(1)).process(this::finish);
    Worker first = processor.start();
    first.caughtUp(PATIENCE).block();

    Worker second = processor.start();
    waitUntil(() -> second.status().leases().size() == 1);
    first.stop(PATIENCE).block(PATIENCE);
    waitUntil(() -> second.status().leases().size() == 2);

    group.seek(Start.earliest()).block(PATIENCE);
    waitUntil(() -> done.size() == 2);
  }
}
