package dev.braid.core.reader;

import static dev.braid.core.simulation.Seeds.check;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.simulation.Bank;
import dev.braid.core.simulation.FakeTable;
import dev.braid.core.simulation.Host;
import dev.braid.core.simulation.Seeds;
import dev.braid.core.simulation.World;
import dev.braid.core.time.Hlc;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObserverSimulationTest {
  /** A subscriber that takes batches at its own pace, and may start over from its last position. */
  private static final class Subscriber {
    final World world;
    final Bank bank;
    final boolean ordered;
    final List<ChangeEvent> events = new ArrayList<>();
    Position position;
    Hlc resolved = Hlc.MIN;
    Observer observer;
    Host host;
    boolean stalled;

    Subscriber(World world, Bank bank, Position start, boolean ordered) {
      this.world = world;
      this.bank = bank;
      this.position = start;
      this.ordered = ordered;
    }

    void subscribe(Hlc upTo) {
      if (host != null) {
        host.kill();
      }
      Host mine = new Host(world);
      Reading reading = bank.reading(upTo);
      Observer reader =
          new Observer(reading, Position.parse(position.toString()), ordered, mine::clock);
      host = mine;
      observer = reader;
      mine.run(
          reader,
          reading,
          () -> {
            if (reader.hasBatch() && !stalled) {
              world.within(30, () -> mine.input(() -> accept(reader.take())));
            }
          });
    }

    void accept(ChangeBatch batch) {
      if (batch != null) {
        batch.forEach(
            event ->
                check(
                    event.timestamp().compareTo(resolved) > 0,
                    "Nothing comes at or below the resolved timestamp",
                    event));
        events.addAll(batch.events());
        position = batch.position();
        resolved = Comparators.max(resolved, batch.resolved());
      }
    }
  }

  @Test
  void eachChangeComesOnceAndInOrderFromAnyPosition() {
    Seeds.run(
        2_000,
        seed -> {
          World world = new World(seed);
          Bank bank = new Bank(world, world.chance(0.3), world.random.nextInt(1, 3));
          bank.schedule(3_000, 30, 10);
          world.run(world.random.nextInt(1_000));
          world.faulty = true;
          Position start =
              bank.start(
                  List.of(Start.earliest(), Start.now(), Start.snapshot())
                      .get(world.random.nextInt(3)));
          Subscriber subscriber = new Subscriber(world, bank, start, world.chance(0.5));
          for (int i = 0; i < 4; i++) {
            subscriber.subscribe(
                world.chance(0.5)
                    ? Hlc.MAX
                    : Hlc.endOf(world.millis() + world.random.nextInt(300)));
            world.run(750);
          }
          world.faulty = false;
          subscriber.subscribe(world.resolved());
          check(
              world.runUntil(60_000, subscriber.observer::isOver),
              "A bounded reading ends",
              subscriber.position.parts());

          List<PackedEvent> owed = bank.owed(start);
          assertThat(Lists.transform(subscriber.events, ChangeEvent::lsn))
              .containsExactlyInAnyOrderElementsOf(Lists.transform(owed, ChangeEvent::lsn));
          for (int i = 0; i < owed.size(); i++) {
            ChangeEvent event = subscriber.events.get(i);
            List<String> parents = bank.tableOf(event).parents(event.partitionId());
            for (ChangeEvent later : subscriber.events.subList(i + 1, owed.size())) {
              if (later.table().equals(event.table())) {
                check(
                    FakeTable.key(later) != FakeTable.key(event)
                        || later.version() > event.version(),
                    "A row's changes come in order",
                    later);
                check(
                    !parents.contains(later.partitionId()), "Parents come before children", later);
              }
            }
          }
        });
  }

  @Test
  void aBlockedPartitionHoldsTheFrontierAndABusyOneBackAndAnIdleOneHoldsNothing() {
    World world = new World(1);
    Bank bank = new Bank(world, false, 0);
    FakeTable table = new FakeTable(world, "T0", false, 3);
    bank.tables.add(table);
    Position start = bank.start(Start.earliest());
    table.blocked.add("p2");
    table.write(world.nextTimestamp(), FakeTable.KEYS - 1, 0);
    IntStream.range(0, 1_000).forEach(value -> table.write(world.nextTimestamp(), 0, value));
    Hlc last = world.resolved();
    Subscriber subscriber = new Subscriber(world, bank, start, true);

    subscriber.subscribe(Hlc.MAX);
    world.run(60_000);
    assertThat(subscriber.resolved).isEqualTo(start.timestamp());
    assertThat(table.bytesServed).isPositive().isLessThan(PackedEvent.weight(table.log) / 10);

    table.blocked.clear();
    world.run(60_000);
    assertThat(subscriber.resolved).isGreaterThan(last);
    assertThat(subscriber.events).hasSize(1_001);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSubscriberThatTakesNothingStopsTheReading(boolean exact) {
    World world = new World(1);
    Bank bank = new Bank(world, exact, 1);
    Subscriber subscriber = new Subscriber(world, bank, bank.start(Start.earliest()), false);
    bank.schedule(100, 1_000, 5);
    subscriber.stalled = true;
    subscriber.subscribe(Hlc.MAX);
    world.run(60_000);

    FakeTable table = bank.tables.get(0);
    assertThat(PackedEvent.weight(table.log)).isGreaterThan(100_000);
    assertThat(table.bytesServed).isPositive().isLessThan(5_000);
  }
}
