package dev.braid.core.group.member;

import dev.braid.core.group.intake.Kind;
import dev.braid.core.simulation.Seeds;
import org.junit.jupiter.api.Test;

class GroupSimulationTest {
  @Test
  void eventsKeepEveryPromise() {
    Seeds.run(3_000, seed -> new GroupSimulation<>(seed, Kind.EVENTS).run());
  }

  @Test
  void batchesKeepEveryPromise() {
    Seeds.run(1_000, seed -> new GroupSimulation<>(seed, Kind.BATCHES).run());
  }

  @Test
  void transactionsKeepEveryPromiseAndTheBanksTotal() {
    Seeds.run(1_000, seed -> new GroupSimulation<>(seed, Kind.TRANSACTIONS).run());
  }
}
