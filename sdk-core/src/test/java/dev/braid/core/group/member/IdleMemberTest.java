package dev.braid.core.group.member;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.Start;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.Groups;
import dev.braid.core.group.Use;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.group.intake.Policy;
import dev.braid.core.reader.ReadLimits;
import dev.braid.core.reader.Reading;
import dev.braid.core.simulation.Bank;
import dev.braid.core.simulation.FakeTable;
import dev.braid.core.simulation.Host;
import dev.braid.core.simulation.World;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Members with the default lease, whose source and store both wake them. */
class IdleMemberTest {
  static final Policy POLICY =
      new Policy(
          1,
          1,
          Duration.ofSeconds(10),
          Duration.ofMinutes(5),
          Policy.FOREVER,
          Duration.ofMillis(100),
          Duration.ofSeconds(30),
          false,
          Optional::empty);

  private final World world = new World(1);
  private final Bank bank = new Bank(world, true, 0);
  private final FakeTable table = new FakeTable(world, "T0", true, 4);
  private final List<Feed> feeds = List.of(table);
  private final CheckpointStore store = CheckpointStore.inMemory();
  private final Groups groups = new Groups(store, feeds, world.random);
  private final List<Long> finished = new ArrayList<>();
  private int inputs;

  @BeforeEach
  void create() throws Exception {
    bank.tables.add(table);
    groups.create("g", Use.EVENTS, () -> bank.start(Start.earliest()));
  }

  /** Its handler takes 300 ms. */
  private Member<PackedEvent> join(String id) {
    Host host = new Host(world);
    Reading reading = new Reading(feeds, Hlc.MAX, true, ReadLimits.processing(feeds));
    Member.Identity identity = new Member.Identity(id, store, groups.key("g"));
    Member<PackedEvent> member =
        new Member<>(identity, Kind.EVENTS, POLICY, reading, host::clock, world.random);
    store.watch(identity.key(), () -> world.within(1, () -> host.input(member::onStoreChange)));
    member.stopPollingStore();
    host.run(
        member,
        reading,
        () -> {
          inputs++;
          work(member, host);
        });
    return member;
  }

  private void work(Member<PackedEvent> member, Host host) {
    Attempt<PackedEvent> attempt = member.next();
    if (attempt != null) {
      world.after(
          300 * World.MILLI,
          () -> {
            finished.add(attempt.item().version());
            member.succeed(attempt);
            work(member, host);
          });
    }
    if (member.wantsPoll()) {
      host.input(() -> {});
    }
  }

  private int leases(Member<?> member) {
    return member.status(world.resolved().toInstant(), null).leases().size();
  }

  @Test
  void aloneItSeldomWakesAndYetKeepsItsLeasesAndMovesItsCheckpoints() {
    Member<?> member = join("a");
    world.run(1_000);
    inputs = 0;

    assertThat(world.runUntil(100_000, () -> !member.holdsLeases())).isFalse();

    assertThat(inputs).as("a few for each of 20 beats and 20 reads").isLessThan(200);
    assertThat(member.storedPosition().timestamp().epochMilli())
        .isGreaterThan(world.millis() - 11_000);
  }

  @Test
  void partitionsGoToANewcomerAndComeBackWithinASecond() {
    Member<?> first = join("a");
    world.run(7_000);

    Member<?> second = join("b");
    assertThat(world.runUntil(1_000, () -> leases(second) == 2)).isTrue();

    world.run(20_000);
    second.stop(Duration.ofSeconds(1));
    table.write(world.nextTimestamp(), 0, 1);
    assertThat(world.runUntil(1_000, () -> leases(first) == 4)).isTrue();
  }

  @Test
  void workThatComesLateInARestStartsAtOnceAndIsStoredAsItGoes() throws Exception {
    join("a");
    world.run(4_900);
    for (int value = 0; value < 40; value++) {
      table.write(world.nextTimestamp(), 0, value);
    }

    assertThat(world.runUntil(310, () -> !finished.isEmpty())).isTrue();
    while (finished.size() < 40) {
      world.run(100);
      long stored = groups.standing("g").position().timestamp().value();
      assertThat(finished.stream().filter(version -> version > stored))
          .as("what a crash would repeat")
          .hasSizeLessThanOrEqualTo(3);
    }
  }
}
