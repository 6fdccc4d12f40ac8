package dev.braid.core.reader;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadLimitsTest {
  private static final int MB = 1 << 20;

  @Test
  void largePagesGetRoomForSixButAllStreamsTogetherOnlyAThirdOfTheHeap() {
    assertThat(ReadLimits.total(32 * MB, MB, 1, 1_024 * MB)).isEqualTo(32 * MB);
    assertThat(ReadLimits.total(32 * MB, 16 * MB, 1, 1_024 * MB)).isEqualTo(96 * MB);
    assertThat(ReadLimits.total(32 * MB, 16 * MB, 1, 120 * MB)).isEqualTo(40 * MB);
    assertThat(ReadLimits.total(32 * MB, 16 * MB, 4, 120 * MB)).isEqualTo(10 * MB);
  }
}
