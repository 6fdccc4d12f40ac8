package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.ChangeEvent;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

class SqlSourceTest extends EngineContract {
  @Override
  protected Braid connect(TestDatabase database) {
    return Braid.connect(database.dataSource());
  }

  @Test
  void aFluxRidesOutAnOutageAtItsStartAndInItsMiddle() {
    Outage outage = new Outage();
    outage.set(true);
    List<ChangeEvent> seen = new CopyOnWriteArrayList<>();
    try (Braid shaky = Braid.connect(outage.on(DataSource.class, db.dataSource()))) {
      Disposable reader = shaky.stream("orders_cdc").events().subscribe(seen::add);
      for (int id = 1; id <= 2; id++) {
        outage.set(true);
        outage.awaitRefusals(3);
        db.write(id);
        outage.set(false);
        int count = id;
        waitUntil(() -> seen.size() >= count);
      }
      reader.dispose();
    }

    assertThat(ids(seen)).containsExactly(1L, 2L);
  }

  @Test
  void aWorkerReportsAnOutageAndHeals() {
    Outage outage = new Outage();
    try (Braid shaky = Braid.connect(outage.on(DataSource.class, db.dataSource()))) {
      Worker worker = shaky.stream("orders_cdc").group("g").process(event -> Mono.empty()).start();
      outage.set(true);
      waitUntil(() -> worker.status().problem() instanceof SQLException);
      db.write(1);
      outage.set(false);

      waitUntil(() -> worker.status().events() == 1 && worker.status().problem() == null);
      worker.stop(PATIENCE).block(PATIENCE);
    }
  }
}
