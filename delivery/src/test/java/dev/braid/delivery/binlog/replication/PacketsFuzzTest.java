package dev.braid.delivery.binlog.replication;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** A packet's payload, as a login and as a command. No socket is opened. */
public class PacketsFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) throws IOException, InterruptedException {
    try {
      Request.Login login = Request.login(input);
      assertThat(new Account("user", "password").admits(login.user(), "scramble", login.proof()))
          .isFalse();
    } catch (Refusal refusal) {
      assertThat(Replies.error(refusal).size()).isPositive();
    }
    try {
      // The statements about the binlog's files take no argument, and there are no files here.
      if (Request.command(input) instanceof Request.Query query
          && !query.sql().toLowerCase(Locale.ROOT).matches("(?s).*show.*(status|logs)[^']*")) {
        Variables variables = new Variables();
        assertThat(new Queries(null, variables).answer(query.sql())).isNotEmpty();
        assertThat(Objects.requireNonNullElse(variables.heartbeat(), Duration.ofDays(1)))
            .isPositive();
      }
    } catch (Refusal refusal) {
      assertThat(Replies.error(refusal).size()).isPositive();
    }
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/fuzz/packets.txt", delimiter = '\t')
  void aPacketIsAnsweredOrRefused(String line) throws IOException, InterruptedException {
    fuzzerTestOneInput(line.translateEscapes().getBytes(ISO_8859_1));
  }
}
