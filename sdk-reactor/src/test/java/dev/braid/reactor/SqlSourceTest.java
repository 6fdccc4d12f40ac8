package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.BraidException;
import dev.braid.core.ChangeEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.engine.jdbc.BraidDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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
  void aDataSourceThatCanNeverOpenFailsTheFlux(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("notes.txt"), "This is no database.");

    try (Braid wrong = Braid.connect(new BraidDataSource("jdbc:braid:file:" + directory))) {
      assertThatThrownBy(() -> history(wrong.stream("orders_cdc")))
          .isInstanceOf(BraidException.class)
          .hasMessageContaining(directory.toString());
    }
  }

  @Test
  void aFileDatabaseWithNoPoolStaysOpenUntilTheBraidCloses(@TempDir Path directory)
      throws Exception {
    DataSource unpooled = new BraidDataSource("jdbc:braid:file:" + directory);
    try (Sql sql = Sql.open(unpooled)) {
      sql.update("CREATE TABLE t (k INTEGER PRIMARY KEY)");
      sql.update("CREATE CDC c ON t");
    }
    // RocksDB names a new manifest here each time that it opens.
    Callable<String> opening =
        () -> {
          try (Stream<Path> files = Files.walk(directory)) {
            return Files.readString(
                files.filter(file -> file.endsWith("CURRENT")).findFirst().orElseThrow());
          }
        };
    String held;

    try (Braid polling = Braid.connect(unpooled)) {
      history(polling.stream("c"));
      held = opening.call();
      history(polling.stream("c"));
      assertThat(opening.call()).isEqualTo(held);
    }

    unpooled.getConnection().close();
    assertThat(opening.call()).isNotEqualTo(held);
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
