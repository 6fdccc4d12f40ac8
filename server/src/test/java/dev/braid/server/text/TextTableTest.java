package dev.braid.server.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextTableTest {
  @Test
  void aLongResultStreamsAndCutsNoValue() {
    List<String> lines = new ArrayList<>();
    TextTable table = new TextTable(List.of(new TextTable.Heading("A", false)), lines::add);
    for (int i = 0; i < 5000; i++) {
      table.add(List.of("x"));
    }
    table.add(List.of("y".repeat(500)));

    assertThat(lines).hasSize(5003).startsWith("A", "─", "x").endsWith("y".repeat(500));
  }
}
