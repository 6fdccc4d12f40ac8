package dev.braid.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Read;
import dev.braid.core.sql.SqlSource;
import dev.braid.core.time.Hlc;
import dev.braid.reactor.TestDatabase;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectingTest {
  @Test
  void aMissingDriverIsNamedWithItsRemedyAndNoPassword() {
    assertThatThrownBy(
            () ->
                SqlSource.connect(
                    "jdbc:phoenix:localhost;password=secret", SourceSettings.defaults()))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("phoenix-client-embedded")
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @Test
  void anotherDatabaseIsRefusedByName() {
    DatabaseMetaData metaData =
        Reflection.newProxy(DatabaseMetaData.class, (self, method, arguments) -> "PostgreSQL");
    Connection connection =
        Reflection.newProxy(
            Connection.class,
            (self, method, arguments) -> method.getName().equals("getMetaData") ? metaData : null);

    assertThatThrownBy(source(() -> connection)::streams)
        .isInstanceOf(BraidException.class)
        .hasMessageContainingAll("PostgreSQL", "jdbc:phoenix:");
  }

  @ParameterizedTest
  @CsvSource({"28000, true", "42501, true", "08006, false", "TIM01, false", ", false"})
  void onlyTheSqlStateTellsARefusalFromAnOutage(String state, boolean refusal) {
    ChangeSource source =
        source(
            () -> {
              throw new SQLException("connection refused: access denied", state);
            });

    assertThatThrownBy(source::streams)
        .isInstanceOf(refusal ? BraidException.class : SQLException.class);
  }

  @Test
  void anIdlePollOfTheEngineIsOneQueryWhileOtherTablesCommit() throws SQLException {
    try (TestDatabase db = new TestDatabase()) {
      AtomicInteger queries = new AtomicInteger();
      Feed feed =
          source(
                  () -> {
                    Connection connection = db.dataSource().getConnection();
                    return Reflection.newProxy(
                        Connection.class,
                        (self, method, arguments) -> {
                          queries.addAndGet(method.getName().equals("prepareStatement") ? 1 : 0);
                          return method.invoke(connection, arguments);
                        });
                  })
              .open(TableName.parse("orders_cdc"), Set.of(Scope.POST));
      Map<String, Partition> whole = Map.of(Partition.ALL, Partition.unbounded(Partition.ALL));
      db.write(1);
      Cursor caughtUp = feed.read(new Read(whole, feed.earliest(), Hlc.MAX, 1_000)).next();
      db.run("CREATE TABLE other (k INTEGER PRIMARY KEY)", "UPSERT INTO other VALUES (1)");

      queries.set(0);
      assertThat(feed.read(new Read(whole, caughtUp, Hlc.MAX, 1_000)).next())
          .isGreaterThan(caughtUp);
      assertThat(queries).hasValue(1);
    }
  }

  private static ChangeSource source(Callable<Connection> connections) {
    return SqlSource.of(
        Reflection.newProxy(DataSource.class, (self, method, arguments) -> connections.call()),
        SourceSettings.defaults());
  }
}
