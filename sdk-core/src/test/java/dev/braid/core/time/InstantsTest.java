package dev.braid.core.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstantsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-01-15",
        " 2024-01-15 00:00",
        "2024-01-15t00:00:00z",
        "2024-01-15 01:00:00+01:00",
        "2024-01-15T05:30:00.000+0530",
        "2024-01-14 22:00:00 -02"
      })
  void theFormsThatPeopleTypeAgree(String text) {
    assertThat(Instants.parse(text)).isEqualTo("2024-01-15T00:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/02/2024", "2024-02-30", "1705276800", "2024-01-15 25:00", ""})
  void othersAreRefusedWithExamples(String text) {
    assertThatThrownBy(() -> Instants.parse(text))
        .isInstanceOf(DateTimeException.class)
        .hasMessageContaining("2024-01-15");
  }
}
