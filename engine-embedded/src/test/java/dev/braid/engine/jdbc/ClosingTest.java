package dev.braid.engine.jdbc;

import static dev.braid.engine.jdbc.Scratch.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Defaults;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What JDBC says of closed objects and bad arguments. */
class ClosingTest {
  /** JDBC lets these be called on what is closed. */
  private static final Set<String> ALWAYS =
      Set.of("close", "isClosed", "isValid", "abort", "unwrap", "isWrapperFor");

  private Scratch db;
  private Connection connection;

  @BeforeEach
  void open() throws SQLException {
    db = new Scratch();
    connection = db.connection;
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  @Test
  void whatIsClosedRefusesEveryCall() throws Exception {
    Statement statement = connection.createStatement();
    PreparedStatement prepared = connection.prepareStatement("SELECT 1");
    ResultSet result = prepared.executeQuery();
    connection.close();
    assertThat(answered(Connection.class, connection)).isEmpty();
    assertThat(answered(Statement.class, statement)).isEmpty();
    assertThat(answered(PreparedStatement.class, prepared)).isEmpty();
    assertThat(answered(ResultSet.class, result)).isEmpty();
    result.close();
    prepared.close();
    assertThat(connection.isValid(1)).isFalse();
  }

  /** The methods that do not throw an SQLException, apart from the interface's own defaults. */
  private static List<String> answered(Class<?> type, Object closed)
      throws ReflectiveOperationException {
    List<String> answered = new ArrayList<>();
    for (Method method : type.getMethods()) {
      if (ALWAYS.contains(method.getName())
          || closed
              .getClass()
              .getMethod(method.getName(), method.getParameterTypes())
              .getDeclaringClass()
              .getName()
              .startsWith("java.sql")) {
        continue;
      }
      try {
        method.invoke(
            closed, Stream.of(method.getParameterTypes()).map(Defaults::defaultValue).toArray());
        answered.add(method.toString());
      } catch (InvocationTargetException e) {
        if (!(e.getCause() instanceof SQLException)) {
          answered.add(method + ": " + e.getCause());
        }
      }
    }
    return answered;
  }

  @Test
  void anArgumentThatJdbcDoesNotDefineIsRefused() throws SQLException {
    Statement statement = connection.createStatement();
    assertFails("HY009", () -> statement.execute(null));
    assertFails("HY009", () -> connection.abort(null));
    assertFails("HY009", () -> statement.addBatch(null));
    assertFails("HY009", () -> statement.unwrap(null));
    assertFails("HY009", () -> connection.createArrayOf(null, new Object[0]));
    assertFails("HY009", () -> new BraidDriver().connect(null, null));
    assertFails("07009", () -> statement.executeQuery("SELECT 1").getMetaData().isReadOnly(2));
    assertFails("HY024", () -> statement.execute("SELECT 1", 7));
    assertFails("HY024", () -> statement.getMoreResults(7));
    assertFails("HY024", () -> statement.setFetchDirection(7));
    assertFails("HY024", () -> statement.executeQuery("SELECT 1").setFetchSize(-1));
    assertThat(statement.isPoolable()).isFalse();
    assertThat(connection.prepareStatement("SELECT 1").isPoolable()).isTrue();
  }

  @Test
  void aFailedResultCompletesItsStatementAndAReplacedOneDoesNot() throws SQLException {
    Statement statement = connection.createStatement();
    statement.closeOnCompletion();
    ResultSet replaced = statement.executeQuery("SELECT 1");
    ResultSet failed = statement.executeQuery("SELECT 2");
    replaced.close();
    statement.cancel();
    assertFails("57014", failed::next);
    failed.close();
    assertThat(statement.isClosed()).isTrue();
  }
}
