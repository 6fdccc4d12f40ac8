package dev.braid.engine.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.engine.session.Prepared;
import dev.braid.engine.session.Rows;
import dev.braid.engine.session.Script;
import dev.braid.engine.session.Session;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** A script is cut into statements, and each is parsed, described, run and read to its end. */
public class SqlFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) throws IOException, SQLException {
    Script script = new Script(new java.io.StringReader(new String(input, UTF_8)));
    try (Session session = Playground.open()) {
      for (Script.Entry entry = script.next(); entry != null; entry = script.next()) {
        try {
          run(session.prepare(entry.sql()));
        } catch (SQLException refused) {
          assertThat(refused.getSQLState()).hasSize(5).isNotIn("58030", "50M01");
        }
      }
    }
  }

  private static void run(Prepared statement) throws SQLException {
    assertThat(statement.parameterTypes()).hasSize(statement.parameterCount());
    if (statement.execute(new Object[statement.parameterCount()]) instanceof Rows rows) {
      while (rows.next()) {
        for (int i = 0; i < rows.columns().size(); i++) {
          if (rows.get(i) != null) {
            assertThat(rows.columns().get(i).type().format(rows.get(i))).isNotNull();
          }
        }
      }
    }
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/fuzz/sql.txt", delimiter = '\t')
  void aScriptRunsOrFailsWithASqlState(String line) throws IOException, SQLException {
    fuzzerTestOneInput(line.translateEscapes().getBytes(ISO_8859_1));
  }
}
