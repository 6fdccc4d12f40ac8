package dev.braid.test;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.braid.core.BraidException;
import dev.braid.core.SourceSettings;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.sql.SqlSource;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.concurrent.Callable;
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

  private static ChangeSource source(Callable<Connection> connections) {
    return SqlSource.of(
        Reflection.newProxy(DataSource.class, (self, method, arguments) -> connections.call()),
        SourceSettings.defaults());
  }
}
