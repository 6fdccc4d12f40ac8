package dev.braid.core.group;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.bytes.Token;
import dev.braid.core.checkpoint.CheckpointStore;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Positions and group states, as text and behind a checksum that fits. */
public class TokensFuzzTest {
  private static final CheckpointStore.Key KEY = new CheckpointStore.Key("stream", "group");

  public static void fuzzerTestOneInput(byte[] input) {
    read(new String(input, UTF_8));
    read(new Token("braid", 1).write(out -> out.put(input)));
    read(new Token("group", 1).write(out -> out.put(input)));
  }

  /** What is accepted can be written, and then reads the same. */
  private static void read(String text) {
    Position position;
    try {
      position =
          text.startsWith("group")
              ? GroupState.of(KEY, new CheckpointStore.Entry("", text)).destination()
              : Position.parse(text);
    } catch (BraidException refused) {
      return;
    }
    assertThat(Position.parse(position.toString()))
        .isEqualTo(position)
        .isEqualByComparingTo(position);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/fuzz/tokens.txt", delimiter = '\t')
  void aTokenIsReadOrRefused(String line) {
    fuzzerTestOneInput(line.translateEscapes().getBytes(ISO_8859_1));
  }
}
