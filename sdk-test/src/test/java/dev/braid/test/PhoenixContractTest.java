package dev.braid.test;

import dev.braid.reactor.Braid;
import dev.braid.reactor.SourceContract;
import dev.braid.reactor.TestDatabase;
import org.junit.jupiter.api.AfterEach;

class PhoenixContractTest extends SourceContract {
  private SimulatedPhoenix phoenix;

  @Override
  protected Braid connect(TestDatabase database) {
    if (phoenix == null) {
      phoenix = SimulatedPhoenix.over(database.dataSource());
    }
    return Braid.connect(phoenix.dataSource(), PhoenixFixture.SETTINGS);
  }

  @AfterEach
  @Override
  protected void close() {
    super.close();
    phoenix.close();
    phoenix = null;
  }
}
