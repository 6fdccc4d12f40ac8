package dev.braid.test;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.SourceSettings;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One database of a {@link BraidExtension}, with the connections that were made to it. */
final class Sandbox {
  /** Long enough that a test meets the end of it only by moving the clock on purpose. */
  private static final Duration LOOKBACK = Duration.ofDays(7);

  private static final SourceSettings PHOENIX =
      SourceSettings.defaults().withSettleTime(Duration.ofMillis(20)).withMaxLookback(LOOKBACK);

  final String url = Mirror.newUrl();
  final MovableClock clock = new MovableClock();
  final DataSource engine = new BraidDataSource(url);
  final List<Braid> connections = new CopyOnWriteArrayList<>();
  final Database database;
  final @Nullable SimulatedPhoenix simulation;

  Sandbox(boolean phoenix) {
    // The simulation adds its own offset to the engine's time.
    database = Database.open(url, phoenix ? Clock.systemUTC() : clock);
    simulation = phoenix ? SimulatedPhoenix.over(engine) : null;
    connect();
  }

  @CanIgnoreReturnValue
  Braid connect() {
    Braid braid =
        simulation == null ? Braid.connect(url) : Braid.connect(simulation.dataSource(), PHOENIX);
    connections.add(braid);
    return braid;
  }

  void close() {
    connections.forEach(Braid::close);
    if (simulation != null) {
      simulation.close();
    }
    database.close();
    Database.drop(url);
  }
}
