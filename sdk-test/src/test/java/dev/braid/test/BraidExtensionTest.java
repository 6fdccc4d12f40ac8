package dev.braid.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Start;
import dev.braid.core.group.WorkerStatus;
import dev.braid.reactor.Worker;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class BraidExtensionTest {
  private static final String CREATE =
      "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER); CREATE CDC c ON t;";
  private static final List<Worker> EARLIER = new ArrayList<>();

  @RegisterExtension static final BraidExtension SHARED = BraidExtension.engine();
  @RegisterExtension final BraidExtension db = BraidExtension.engine();
  @RegisterExtension final BraidExtension phoenix = BraidExtension.phoenix();

  @BeforeAll
  static void createShared() {
    SHARED.execute(CREATE);
  }

  @RepeatedTest(2)
  void aTestHasItsOwnDatabaseAndWorkersAndAClassKeepsAStaticOne() {
    assertThat(EARLIER).allMatch(worker -> worker.status().state() == WorkerStatus.State.STOPPED);
    assertThat(SHARED.braid().streams().toIterable()).containsExactly("C");

    db.execute(CREATE);
    EARLIER.add(db.connect().stream("c").group("g").process(event -> Mono.empty()).start());
  }

  @Test
  void itSplitsAndMergesByKeysOfSeveralColumns() {
    db.execute(
        "CREATE TABLE t (a VARCHAR NOT NULL, b BIGINT NOT NULL, CONSTRAINT pk PRIMARY KEY (a, b))",
        "CREATE CDC c ON t");
    db.split("t", "it's", 5);
    db.split("t", "z");
    assertThat(db.braid().stream("c").topology().blockFirst().open()).hasSize(3);

    db.merge("t", "a", List.of("it's", 5));
    assertThat(db.braid().stream("c").topology().blockFirst().open()).hasSize(2);
  }

  @Test
  void aTransactionCommitsAllOrNothing() {
    db.execute(CREATE);
    assertThatThrownBy(
            () -> db.transaction("UPSERT INTO t VALUES (1, 1)", "UPSERT INTO missing VALUES (1)"))
        .hasMessageContaining("MISSING");
    db.transaction("UPSERT INTO t VALUES (2, 1); UPSERT INTO t VALUES (3, 1)");

    assertThat(
            db.braid().stream("c")
                .untilNow()
                .transactions()
                .map(whole -> Iterables.size(whole.changes()))
                .toIterable())
        .containsExactly(2);
  }

  @Test
  void advancingMovesTimestampsAndAppliesRetention() {
    db.execute(CREATE, "UPSERT INTO t VALUES (1, 1)");
    db.advance(Duration.ofDays(8));
    Instant later = db.clock().instant().truncatedTo(ChronoUnit.MILLIS);
    db.execute("UPSERT INTO t VALUES (2, 1)");

    ChangeEvent only = db.braid().stream("c").untilNow().events().single().block();
    assertThat(only.timestamp().toInstant())
        .isAfterOrEqualTo(later)
        .isAfter(Instant.now().plus(Duration.ofDays(7)));
  }

  @Test
  void aWorkerThatFailsWhileItIsAwaitedFailsTheTest() {
    db.execute(CREATE, "UPSERT INTO t VALUES (1, 1)");
    Sinks.Empty<Void> outcome = Sinks.empty();
    db.braid().stream("c").group("g").retry(0).process(event -> outcome.asMono()).start();
    CompletableFuture<Void> waiting = db.braid().caughtUp(Duration.ofMinutes(1)).toFuture();

    outcome.tryEmitError(new IllegalStateException("broken")).orThrow();

    assertThatThrownBy(waiting::join).hasRootCauseMessage("broken");
  }

  @Test
  void onPhoenixWaitingIncludesLateEventsOfOpenAndClosedPartitions() {
    phoenix.execute(CREATE);
    Set<String> observed = ConcurrentHashMap.newKeySet();
    Set<String> processed = ConcurrentHashMap.newKeySet();
    phoenix.braid().stream("c")
        .events()
        .subscribe(event -> observed.add(PhoenixFixture.text(event)));
    for (int i = 0; i < 2; i++) {
      phoenix.connect().stream("c")
          .group("g")
          .process(
              event ->
                  Mono.delay(Duration.ofMillis(30))
                      .doOnNext(tick -> processed.add(PhoenixFixture.text(event))))
          .start();
    }

    for (int key = 10; key <= 30; key += 10) {
      Withheld slow = phoenix.simulation().delayEvents(PhoenixFixture.put(key, 1));
      phoenix.execute(PhoenixFixture.put(key + 1, 1));
      if (key != 20) {
        phoenix.split("t", key + 5);
      }
      phoenix.awaitCaughtUp();
      assertThat(observed).contains(key + 1 + "=1");
      assertThat(processed).contains(key + 1 + "=1");

      slow.reveal();
      phoenix.awaitCaughtUp();
      assertThat(observed).contains(key + "=1*");
      assertThat(processed).contains(key + "=1*");
    }
  }

  @Test
  void onPhoenixWaitingDoesNotDependOnAPartitionsTurnToBeAudited() {
    phoenix.execute(
        IntStream.range(1, 30)
            .mapToObj(String::valueOf)
            .collect(
                Collectors.joining(
                    ", ",
                    "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) SPLIT ON (",
                    "); CREATE CDC c ON t")));
    List<String> seen = new CopyOnWriteArrayList<>();
    Disposable reading =
        phoenix.braid().stream("c")
            .events()
            .subscribe(event -> seen.add(PhoenixFixture.text(event)));

    for (int key = 1; key <= 3; key++) {
      Withheld slow = phoenix.simulation().delayEvents(PhoenixFixture.put(-key, 1));
      phoenix.awaitCaughtUp();
      slow.reveal();
      phoenix.awaitCaughtUp();
      assertThat(seen).hasSize(key).endsWith(-key + "=1*");
    }
    reading.dispose();
  }

  @Test
  void onPhoenixThePositionAfterALateEventLosesNothing() {
    phoenix.execute(CREATE);
    List<ChangeBatch> batches = new CopyOnWriteArrayList<>();
    phoenix.braid().stream("c").batches().filter(batch -> batch.size() > 0).subscribe(batches::add);
    Withheld slow = phoenix.simulation().delayEvents(PhoenixFixture.putAll(1, 4, 1));
    phoenix.execute(PhoenixFixture.put(2, 2));
    phoenix.awaitCaughtUp();
    slow.reveal();
    phoenix.awaitCaughtUp();

    ChangeBatch late = batches.get(1);
    List<String> texts = Lists.transform(late.events(), PhoenixFixture::text);
    assertThat(texts).containsExactly("1=1*", "2=1*", "3=1*", "2=2*");
    for (int i = 0; i < late.size(); i++) {
      assertThat(
              PhoenixFixture.history(
                  phoenix.braid().stream("c").from(Start.after(late.positions().apply(i)))))
          .containsAll(texts.subList(i + 1, texts.size()));
    }
  }

  @Test
  void whatBelongsToTheOtherKindOfDatabaseIsRefused() {
    assertThatThrownBy(phoenix::url).hasMessageContaining("dataSource()");
    assertThatThrownBy(db::simulation).hasMessageContaining("BraidExtension.phoenix()");
  }
}
