package dev.braid.spring;

import static dev.braid.spring.App.PATIENCE;
import static dev.braid.spring.App.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.Transaction;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.test.BraidExtension;
import dev.braid.test.Withheld;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.jdbc.datasource.DelegatingDataSource;

class OnPhoenixTest {
  @RegisterExtension final BraidExtension db = BraidExtension.phoenix();

  private volatile boolean down;

  @BeforeEach
  void createTable() {
    db.execute(
        "CREATE TABLE orders (id BIGINT PRIMARY KEY, note VARCHAR); CREATE CDC orders_cdc ON orders");
  }

  private ConfigurableApplicationContext start(Class<?> bean, String... properties) {
    DataSource failing =
        new DelegatingDataSource(db.dataSource()) {
          @Override
          public Connection getConnection() throws SQLException {
            if (down) {
              throw new SQLTransientConnectionException("The cluster is down.");
            }
            return super.getConnection();
          }
        };
    return new SpringApplicationBuilder(bean, BraidAutoConfiguration.class)
        .web(WebApplicationType.NONE)
        .properties("braid.phoenix.settle-time=20ms")
        .properties(properties)
        .initializers(
            (GenericApplicationContext context) ->
                context.registerBean(DataSource.class, () -> failing))
        .run();
  }

  @Test
  void aListenerWithNoGroupNeedsNoLookbackAndAnOutageShowsInHealth() {
    try (ConfigurableApplicationContext context = start(ListenerTest.Cache.class)) {
      HealthIndicator health = context.getBean(HealthIndicator.class);
      down = true;
      db.execute("UPSERT INTO orders VALUES (1, 'x')");
      waitUntil(() -> health.health().getStatus().equals(Status.DOWN));

      down = false;
      db.awaitCaughtUp(context.getBean(Braid.class));
      assertThat(context.getBean(ListenerTest.Cache.class).seen).containsExactly(1L);
      assertThat(health.health().getStatus()).isEqualTo(Status.UP);
    }
  }

  static class Whole {
    @ChangeListener(stream = "orders_cdc")
    void on(Transaction transaction) {}
  }

  @Test
  void aListenerForTransactionsIsRefusedByName() {
    assertThatThrownBy(() -> start(Whole.class))
        .cause()
        .hasMessageContainingAll("Whole.on", "ordered()");
  }

  @Test
  void aMisspeltComponentStopsTheStart() {
    assertThatThrownBy(
            () -> start(SetupTest.MisspeltComponent.class, "braid.phoenix.max-lookback=7d"))
        .cause()
        .hasMessageContainingAll("MisspeltComponent.on", "Misspelt.ntoe");
  }

  @Test
  void aClientThatDropsAfterEveryEventLosesNothingOverASplitAndALateWrite() {
    try (ConfigurableApplicationContext context =
        start(Object.class, "braid.phoenix.max-lookback=7d")) {
      ChangeStream orders = context.getBean(Braid.class).stream("orders_cdc");
      ServerSentChanges changes = context.getBean(ServerSentChanges.class);
      Withheld slow = db.simulation().delayEvents("UPSERT INTO orders VALUES (9, 'x')");
      db.execute("UPSERT INTO orders VALUES (1, 'x'), (2, 'x'), (3, 'x')");
      db.split("orders", 5);
      db.execute("UPSERT INTO orders VALUES (4, 'x'), (6, 'x'), (7, 'x')");

      List<Object> seen = new ArrayList<>();
      String id = null;
      for (int i = 0; i < 7; i++) {
        if (i == 6) {
          slow.reveal();
        }
        ServerSentEvent<Object> next =
            changes
                .of(orders, id, App::id)
                .filter(message -> message.data() != null)
                .blockFirst(PATIENCE);
        seen.add(next.data());
        id = next.id();
      }
      assertThat(seen).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 6L, 7L, 9L);
    }
  }
}
