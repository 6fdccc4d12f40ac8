package dev.braid.engine.jdbc;

import static dev.braid.engine.jdbc.Scratch.assertFails;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.engine.database.Database;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What JDBC's Javadoc asks of every driver, and tools take for granted. */
class JdbcRulesTest {
  private Scratch db;
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void open() throws SQLException {
    db = new Scratch();
    connection = db.connection;
    statement = connection.createStatement();
    db.run("CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR, a VARCHAR, x VARBINARY)");
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"it's", "C:\\new\\", "\\' || 'more"})
  void aQuotedLiteralIsItsTextAndNothingMore(String text) throws SQLException {
    assertThat(db.rows("SELECT " + statement.enquoteLiteral(text))).containsExactly(text);
    assertThat(db.rows("SELECT " + statement.enquoteNCharLiteral(text))).containsExactly(text);
  }

  @Test
  void aStreamIsBoundUpToItsLengthAndNeverAltered() throws SQLException {
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (1, ?, ?, ?)");
    upsert.setCharacterStream(1, new StringReader("né😀!"), 4);
    upsert.setAsciiStream(2, new ByteArrayInputStream("abc".getBytes(US_ASCII)), 2);
    upsert.setBinaryStream(3, new ByteArrayInputStream(new byte[] {0, -1, 7}), 2L);
    upsert.execute();
    ResultSet row = statement.executeQuery("SELECT s, a, x FROM t");
    row.next();

    assertThat(row.getString("s")).isEqualTo("né😀");
    assertThat(row.getAsciiStream("a")).hasContent("ab");
    assertThat(row.getBytes("x")).containsExactly(0, -1);
    assertFails("22021", () -> row.getAsciiStream("s"));
    assertFails(
        "22021", () -> upsert.setAsciiStream(2, new ByteArrayInputStream(new byte[] {-1}), 1));
    assertFails("22026", () -> upsert.setCharacterStream(1, new StringReader("a"), 2));
    assertFails("22026", () -> upsert.setBinaryStream(3, new ByteArrayInputStream(new byte[1]), 2));
    assertFails("54000", () -> upsert.setCharacterStream(1, new StringReader("a"), Long.MAX_VALUE));
  }

  @Test
  void zeroAndOneAreTruths() throws SQLException {
    ResultSet row = statement.executeQuery("SELECT 0, 1, '0', '1', 2");
    row.next();
    assertThat(List.of(row.getBoolean(1), row.getBoolean(2), row.getBoolean(3), row.getBoolean(4)))
        .containsExactly(false, true, false, true);
    assertFails("22005", () -> row.getBoolean(5));
    assertFails("HY009", () -> row.getObject(1, (Class<?>) null));
  }

  @Test
  void aTransactionThatHasWrittenCannotBecomeReadOnly() throws SQLException {
    connection.setAutoCommit(false);
    statement.execute("UPSERT INTO t (k) VALUES (1)");
    assertFails("25001", () -> connection.setReadOnly(true));
    connection.rollback();
    connection.setReadOnly(true);
    assertThat(connection.isReadOnly()).isTrue();
  }

  @Test
  void hintsAreKeptAndWhatHasNoMeaningIsIgnored() throws SQLException {
    statement.setFetchSize(7);
    statement.setFetchDirection(ResultSet.FETCH_UNKNOWN);
    statement.setCursorName("c");
    connection.setClientInfo("ApplicationName", "shop");

    assertThat(statement.executeQuery("SELECT 1").getFetchSize()).isEqualTo(7);
    assertThat(statement.getFetchDirection()).isEqualTo(ResultSet.FETCH_UNKNOWN);
    assertThat((Throwable) connection.getWarnings()).hasMessageContaining("client information");
    connection.clearWarnings();
    assertThat((Throwable) connection.getWarnings()).isNull();
  }

  @Test
  void aFreedArrayRefusesItsElements() throws SQLException {
    Array array = connection.createArrayOf("integer", new Object[] {1});
    array.free();
    array.free();
    assertFails("HY010", array::getArray);
    assertFails("HY010", array::getResultSet);
  }

  @Test
  void theMetadataTellsTheKeyAndWhereNullsSort() throws SQLException {
    db.run("UPSERT INTO t (k, s) VALUES (1, 'a'), (2, NULL)");
    DatabaseMetaData facts = connection.getMetaData();

    assertThat(db.rows("SELECT k FROM t ORDER BY s DESC"))
        .isEqualTo(db.rows("SELECT k FROM t ORDER BY s"));
    assertThat(List.of(facts.nullsAreSortedAtStart(), facts.nullsAreSortedLow()))
        .containsExactly(true, false);
    assertThat(
            Scratch.rows(
                facts.getBestRowIdentifier(null, null, "T", 0, true), "COLUMN_NAME", "TYPE_NAME"))
        .containsExactly("K|INTEGER");
  }

  @Test
  void anAbortThatItsExecutorRejectsStillLetsGoOfTheDatabase(@TempDir Path directory)
      throws SQLException {
    String url = "jdbc:braid:file:" + directory;
    DriverManager.getConnection(url)
        .abort(
            task -> {
              throw new RejectedExecutionException();
            });
    // Only a database that has closed can be opened with a clock of its own.
    Clock other = Clock.offset(Clock.systemUTC(), Duration.ofSeconds(1));
    try (Database reopened = Database.open(url, other)) {
      assertThat(reopened.clock()).isEqualTo(other);
    }
  }

  @Test
  void aServerThatDoesNotAnswerIsGivenUpAtTheLoginTimeout() throws IOException {
    try (ServerSocket silent =
        new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      BraidDataSource source =
          new BraidDataSource("jdbc:braid:http://127.0.0.1:" + silent.getLocalPort());
      source.setLoginTimeout(1);
      assertThatThrownBy(source::getConnection).isInstanceOf(SQLTimeoutException.class);
    }
  }
}
