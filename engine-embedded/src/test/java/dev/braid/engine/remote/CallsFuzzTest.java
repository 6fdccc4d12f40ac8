package dev.braid.engine.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.engine.session.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** The same bytes as a JDBC call, as a call on a stream, and as the server's reply to a call. */
public class CallsFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) throws IOException, SQLException {
    try (HostedSession hosted = new HostedSession(Playground.open())) {
      assertThat(hosted.answer(new ByteCursor(input, 0), true).size()).isNotNegative();
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException malformed) {
      // The server answers these with 400.
    }
    try (Session session = Playground.open()) {
      session.prepare("FETCH CHANGES ?").execute((Object) input);
    } catch (SQLException refused) {
      assertThat(refused.getSQLState()).hasSize(5);
    }
    for (Function<ByteCursor, Object> reader :
        List.<Function<ByteCursor, Object>>of(
            SessionWire::values,
            SessionWire::columns,
            SessionWire::types,
            SessionWire::relations,
            SessionWire::failure)) {
      try {
        SessionWire.read(new ByteCursor(input, 0), reader);
      } catch (SQLException refused) {
        assertThat(refused.getSQLState()).isEqualTo("08007");
      }
    }
  }

  @Test
  void bytesThatWereCutShortAreNotFilledUp() {
    ByteSink out = new ByteSink(16);
    SessionWire.putValues(new Object[] {new byte[] {1, 2, 3}}, out);
    ByteCursor cut = new ByteCursor(Arrays.copyOf(out.array(), out.size() - 1), 0);
    assertThatThrownBy(() -> SessionWire.values(cut)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/fuzz/calls.txt", delimiter = '\t')
  void aCallOrAReplyIsReadOrRefused(String line) throws IOException, SQLException {
    fuzzerTestOneInput(line.translateEscapes().getBytes(ISO_8859_1));
  }
}
