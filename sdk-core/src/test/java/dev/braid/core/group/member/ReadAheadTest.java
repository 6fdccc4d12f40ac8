package dev.braid.core.group.member;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.Groups;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.reader.ReadLimits;
import dev.braid.core.reader.Reading;
import dev.braid.core.simulation.Bank;
import dev.braid.core.simulation.FakeTable;
import dev.braid.core.simulation.Host;
import dev.braid.core.simulation.World;
import dev.braid.core.time.Hlc;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A member whose handler finishes nothing stops reading, however much there is. */
class ReadAheadTest {
  private static final int PAGE = 200;

  @Test
  void partitionsThatAreReadTogetherStopAtTheLimitOfALane() throws Exception {
    assertThat(bytesRead(Kind.EVENTS, true, new ReadLimits(PAGE, 1_000, 1 << 20)))
        .isBetween(1_000L, 15_000L);
  }

  @Test
  void partitionsThatAreReadApartStopAtTheLimitOfAll() throws Exception {
    assertThat(bytesRead(Kind.EVENTS, false, new ReadLimits(PAGE, 1 << 20, 4_000)))
        .isBetween(1_000L, 5_000L);
  }

  @Test
  void transactionsStopToo() throws Exception {
    assertThat(bytesRead(Kind.TRANSACTIONS, true, new ReadLimits(PAGE, 1_000, 4_000)))
        .isBetween(1_000L, 5_000L);
  }

  private static <T> long bytesRead(Kind<T> kind, boolean exact, ReadLimits limits)
      throws Exception {
    World world = new World(1);
    Bank bank = new Bank(world, exact, 0);
    FakeTable table = new FakeTable(world, "T0", exact, 4);
    bank.tables.add(table);
    Position start = bank.start(Start.earliest());
    bank.schedule(100, 1_000, 0);
    world.run(100);
    assertThat(PackedEvent.weight(table.log)).isGreaterThan(100_000);

    Reading reading = new Reading(List.of(table), Hlc.MAX, false, limits);
    CheckpointStore store = CheckpointStore.inMemory();
    Groups groups = new Groups(store, reading.feeds(), world.random);
    groups.create("g", kind.use(), () -> start);
    Host host = new Host(world);
    Member<T> member =
        new Member<>(
            new Member.Identity("a", store, groups.key("g")),
            kind,
            IdleMemberTest.POLICY,
            reading,
            host::clock,
            world.random);
    host.run(member, reading, member::next);
    world.run(60_000);
    return table.bytesServed;
  }
}
