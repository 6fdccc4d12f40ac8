package dev.braid.core.time;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.lineage.Cursor;
import java.time.DateTimeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

public class TimesFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    try {
      assertThat(Cursor.before(Instants.parse(text)).timestamp()).isBetween(Hlc.MIN, Hlc.MAX);
    } catch (DateTimeException refused) {
      assertThat(refused).hasMessageStartingWith("Not an instant");
    }
    try {
      assertThat(Durations.parse(text).toMillis()).isNotNegative();
    } catch (IllegalArgumentException refused) {
      assertThat(refused).hasMessageContaining("is not a duration");
    }
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/fuzz/times.txt", delimiter = '\t')
  void anInstantOrADurationIsReadOrRefused(String line) {
    fuzzerTestOneInput(line.translateEscapes().getBytes(ISO_8859_1));
  }
}
