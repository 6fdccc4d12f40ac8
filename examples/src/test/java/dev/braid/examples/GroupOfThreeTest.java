package dev.braid.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class GroupOfThreeTest {
  @Test
  void rebalancesWithNothingLostOrRepeated() throws SQLException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    GroupOfThree.run(new PrintStream(out, true, UTF_8));

    assertThat(out.toString(UTF_8))
        .contains(
            "[2, 2, 2]",
            "leaves: partitions are shared [3, 3]",
            "2400 of 2400 orders handled, 0 repeated");
  }
}
