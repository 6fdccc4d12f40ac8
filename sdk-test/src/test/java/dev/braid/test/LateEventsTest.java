package dev.braid.test;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.SourceSettings;
import dev.braid.core.Start;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.reactor.Braid;
import dev.braid.reactor.Worker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

class LateEventsTest extends PhoenixFixture {
  @BeforeEach
  void createTable() {
    create();
  }

  @Test
  void aWriteThatLandsWithinTheSettleTimeKeepsItsPlace() throws SQLException {
    SourceSettings patient = SETTINGS.withSettleTime(Duration.ofMinutes(10));
    Withheld slow = phoenix.delayEvents(put(1, 1));
    phoenix.execute(put(1, 2));
    phoenix.moveClock(Duration.ofMinutes(9));
    Walk walk = new Walk(feed(patient));
    assertThat(walk.step().events()).isEmpty();

    slow.reveal();
    phoenix.moveClock(Duration.ofMinutes(2));
    walk.feed = feed(patient);
    assertThat(walk.until(seen -> true)).containsExactly("1=1", "1=2");
  }

  @Test
  void stragglersArriveAloneAndLateEachFollowedByItsRowsNewerEvents() {
    phoenix.execute(put(1, 1));
    Withheld slow = phoenix.delayEvents(put(2, 1), put(2, 2), put(3, 1));
    phoenix.execute(put(2, 3), put(4, 1));
    Tail tail = tail(stream);
    tail.await("4=1");
    slow.reveal();
    tail.await("2=3*");
    phoenix.execute(put(5, 1));

    assertThat(tail.await("5=1"))
        .containsExactly("1=1", "2=3", "4=1", "2=1*", "2=2*", "3=1*", "2=3*", "5=1");
  }

  @Test
  void aStragglerThatLandsWhileNobodyReadsIsFoundAfterTheRestart() {
    phoenix.execute(put(1, 1));
    phoenix.moveClock(Duration.ofMillis(10));
    Withheld slow = phoenix.delayEvents(put(2, 1));
    phoenix.moveClock(Duration.ofMillis(10));
    phoenix.execute(put(3, 1));
    Position position = Position.parse(catchUp(stream).toString());
    slow.reveal();
    phoenix.moveClock(Duration.ofHours(5));

    assertThat(history(stream.from(Start.after(position)))).containsExactly("2=1*");
  }

  @Test
  void scatteredStragglersAfterARestartMayRepeatTheirNeighboursButAreNotLost() {
    Withheld first = phoenix.delayEvents(put(1, 1));
    phoenix.execute(put(1, 2));
    Withheld second = phoenix.delayEvents(put(1, 3), put(2, 1));
    Position position = catchUp(stream);
    first.reveal();
    second.reveal();

    assertThat(history(stream.from(Start.after(position))))
        .containsExactly("1=1*", "1=2*", "1=3*", "2=1*");
  }

  @Test
  void anEventWhoseIndexRowCameFirstIsFound() throws SQLException {
    Withheld slow = phoenix.delayEvents(put(1, 1));
    slow.revealIndexRows();
    Walk walk = new Walk(feed(SETTINGS));
    assertThat(walk.toNow()).isEmpty();
    phoenix.moveClock(Duration.ofMinutes(5));
    assertThat(walk.toNow()).isEmpty();
    slow.reveal();
    phoenix.moveClock(Duration.ofHours(2));

    assertThat(walk.toNow()).containsExactly("1=1*");
  }

  @Test
  void aLateExpiryNeverUndoesANewerWriteInAChild() {
    phoenix.execute(put(1, 1), put(2, 1));
    Withheld compaction = phoenix.expireRows("DELETE FROM t");
    phoenix.execute(split(5), put(1, 2), split(3), put(1, 3));
    Tail tail = tail(stream);
    tail.await("1=3");
    phoenix.moveClock(Duration.ofMinutes(30));
    compaction.reveal();

    assertThat(tail.await("1=3*"))
        .containsExactly("1=1", "2=1", "1=2", "1=3", "1 expired*", "2 expired*", "1=2*", "1=3*");
  }

  @Test
  void aWriteThatAChildDeliversWhileAStragglerIsHandledIsReplayedToo() throws SQLException {
    phoenix.execute(put(1, 1));
    Withheld compaction = phoenix.expireRows("DELETE FROM t");
    phoenix.execute(split(5));
    Walk parent = new Walk(feed(SETTINGS));
    parent.until(seen -> parent.cursor.isDrained());
    Hlc handover = parent.cursor.timestamp();
    compaction.reveal();
    waitUntil(() -> !parent.step().events().isEmpty());
    Cursor unconfirmed = parent.cursor;

    phoenix.execute(put(1, 2));
    phoenix.moveClock(Duration.ofSeconds(1));

    assertThat(parent.until(seen -> true)).containsExactly("1=2*");
    assertThat(parent.cursor.timestamp()).isEqualTo(handover);
    assertThat(new Walk(feed(SETTINGS), parent.partition, unconfirmed).until(seen -> true))
        .as("another process starts the page again")
        .containsExactly("1 expired*", "1=2*");
    phoenix.moveClock(Duration.ofHours(2));
    assertThat(parent.until(seen -> parent.cursor.phase() == Cursor.Phase.ENDED)).isEmpty();
  }

  @Test
  void aChildsStragglerFromBeforeItsFirstEventIsFound() {
    phoenix.execute(put(1, 1), split(5));
    Withheld slow = phoenix.delayEvents(put(2, 1));
    phoenix.moveClock(Duration.ofSeconds(1));
    Tail tail = tail(stream);
    phoenix.execute(put(3, 1));
    tail.await("3=1");
    slow.reveal();

    assertThat(tail.await("2=1*")).containsExactly("1=1", "3=1", "2=1*");
  }

  @Test
  void aCompactionThatLandsPieceByPieceGivesEachExpiryOnceInSmallPages() throws SQLException {
    phoenix.execute(putAll(0, 2_000, 1));
    Withheld compaction = phoenix.expireRows("DELETE FROM t");
    Walk walk = new Walk(feed(SETTINGS));
    walk.toNow();
    walk.maxBytes = 40_000;

    compaction.reveal(event -> event.key().getInt("K") % 3 == 0);
    List<String> late = new ArrayList<>(walk.until(seen -> !seen.isEmpty()));
    compaction.reveal();
    late.addAll(walk.until(seen -> !seen.isEmpty()));

    assertThat(late)
        .hasSize(2_000)
        .doesNotHaveDuplicates()
        .allMatch(event -> event.endsWith(" expired*"));
  }

  @Test
  void theExpiriesOfTwoFamiliesAreToldFromTheirNeighboursAfterARestart() {
    phoenix.execute("ALTER TABLE t ADD f.w INTEGER", put(1, 1));
    Withheld compaction = phoenix.expireRows("DELETE FROM t");
    phoenix.execute(put(2, 1));
    Position position = catchUp(stream);
    compaction.reveal();

    assertThat(history(stream.from(Start.after(position))))
        .containsExactly("1 expired*", "1 expired*");
  }

  @Test
  void partitionsThatAreOnlyWatchedForStragglersCountInNoMembersShare() {
    phoenix.execute(
        split(10), merge(1, 10), split(10), merge(1, 10), split(10), put(1, 1), put(11, 1));
    Map<Integer, String> owners = new ConcurrentHashMap<>();
    Function<String, Worker> member =
        name ->
            stream
                .group("g")
                .lease(Duration.ofSeconds(2))
                .process(
                    event -> Mono.fromRunnable(() -> owners.put(event.key().getInt("K"), name)))
                .start();
    Worker first = member.apply("first");
    waitUntil(() -> owners.size() == 2);
    Worker second = member.apply("second");

    waitUntil(
        () -> {
          phoenix.execute(put(1, 2), put(11, 2));
          return Set.copyOf(owners.values()).equals(Set.of("first", "second"));
        });
    Mono.when(first.stop(PATIENCE), second.stop(PATIENCE)).block(PATIENCE);
  }

  @Test
  void nothingFromBeforeTheStartArrivesLate() throws SQLException {
    Withheld slow = phoenix.delayEvents(put(1, 1));
    Position position =
        stream
            .from(Start.at(phoenix.now().plusMillis(1)))
            .batches()
            .doOnSubscribe(
                subscription -> {
                  phoenix.moveClock(Duration.ofSeconds(1));
                  phoenix.execute(put(2, 1));
                })
            .blockFirst(PATIENCE)
            .position();
    slow.reveal();

    assertThat(history(stream.from(Start.after(position)))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {-60, 60})
  void aConsumersClockThatIsOffLosesNothing(int seconds) {
    try (SimulatedPhoenix skewed = SimulatedPhoenix.create();
        Braid reader = Braid.connect(skewed.dataSource(), SETTINGS)) {
      skewed.moveClock(Duration.ofSeconds(seconds));
      skewed.execute(
          "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)", "CREATE CDC c ON t", put(1, 1));
      Position position = catchUp(reader.stream("c"));
      skewed.execute(put(1, 2));

      assertThat(history(reader.stream("c").from(Start.after(position)))).containsExactly("1=2");
    }
  }

  @Test
  void theStoredStateStaysSmallOverADay() throws SQLException {
    Walk walk = new Walk(feed(SETTINGS));
    for (int i = 0; i < 60; i++) {
      phoenix.execute(put(i, i));
      phoenix.moveClock(Duration.ofSeconds((long) i * i));
      walk.toNow();
      assertThat(walk.cursor.state()).hasSizeLessThan(400);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void underRandomDelaysAndRestartsNothingIsLostAndEachRowEndsOnItsNewestEvent(long seed) {
    Random random = new Random(seed);
    List<ChangeEvent> seen = new CopyOnWriteArrayList<>();
    Supplier<Worker> member =
        () -> stream.group("g").process(event -> Mono.fromRunnable(() -> seen.add(event))).start();
    List<Withheld> hidden = new ArrayList<>();
    Worker worker = member.get();
    for (int step = 1; step <= 120; step++) {
      int key = random.nextInt(12);
      switch (random.nextInt(8)) {
        case 0 -> hidden.add(phoenix.delayEvents(put(key, step)));
        case 1 -> hidden.add(phoenix.expireRows("DELETE FROM t WHERE k = " + key));
        case 2 ->
            hidden.stream()
                .skip(random.nextInt(hidden.size() + 1))
                .findFirst()
                .ifPresent(Withheld::reveal);
        default -> phoenix.execute(put(key, step));
      }
      phoenix.moveClock(Duration.ofSeconds(random.nextInt(5)));
      if (step % 20 == 0) {
        phoenix.execute(step % 40 == 0 ? merge(5, 6) : split(6), put(100, step));
        String mark = "100=" + step;
        waitUntil(() -> seen.stream().anyMatch(event -> text(event).startsWith(mark)));
      }
      if (step % 50 == 0) {
        worker.stop(PATIENCE).block(PATIENCE);
        worker = member.get();
      }
    }
    hidden.forEach(Withheld::reveal);
    List<ChangeEvent> all = events(stream);

    waitUntil(() -> seen.containsAll(all) && lastOfEachRow(seen).equals(lastOfEachRow(all)));
    worker.stop(PATIENCE).block(PATIENCE);
    assertThat(lastOfEachRow(seen)).isEqualTo(lastOfEachRow(all));
    assertThat(seen.stream().filter(event -> !event.isLate())).doesNotHaveDuplicates();
  }

  private static Map<Object, ChangeEvent> lastOfEachRow(List<ChangeEvent> events) {
    return events.stream()
        .collect(
            Collectors.toMap(
                event -> event.key().get("K"), event -> event, (older, newer) -> newer));
  }
}
