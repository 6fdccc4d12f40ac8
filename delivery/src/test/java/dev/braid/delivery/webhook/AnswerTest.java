package dev.braid.delivery.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.BraidException;
import dev.braid.delivery.Outage;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnswerTest {
  private static final Instant NOW = Instant.parse("2025-01-15T09:30:00Z");
  private static final Request REQUEST = new Request("msg_1", new byte[0], 0, null, null);

  @ParameterizedTest
  @ValueSource(ints = {408, 409, 425, 429, 500, 501, 502, 503, 599})
  void theseAreRetried(int status) {
    assertThatThrownBy(() -> Answer.judge(status, null, REQUEST, NOW)).isInstanceOf(Outage.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 304, 307, 400, 401, 403, 404, 410, 413, 422})
  void theseHalt(int status) {
    assertThatThrownBy(() -> Answer.judge(status, null, REQUEST, NOW))
        .isInstanceOf(BraidException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "7|7",
        "Wed, 15 Jan 2025 09:31:00 GMT|60",
        "Wed, 15 Jan 2025 09:00:00 GMT|0",
        "999999999999999999|3600",
        "-1|0",
        "soon|0"
      })
  void retryAfterIsSecondsOrADateAndAtMostAnHour(String header, long seconds) {
    assertThat(Answer.waitOf(header, NOW)).isEqualTo(Duration.ofSeconds(seconds));
  }
}
