package dev.braid.core.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Topology;
import dev.braid.core.source.Page;
import java.util.EnumSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** What a server sends the SDK: pages, lineage and problems. */
public class PagesFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) {
    assertThat(Problem.of(400, input).detail()).isNotNull();
    try {
      Page page =
          new PageReader(EnumSet.allOf(Scope.class))
              .writeKnown(new ByteSink(8))
              .apply(new ByteCursor(input, 0));
      assertThat(page.events().stream().mapToLong(PackedEvent::bodyLength).sum())
          .isBetween(0L, (long) input.length);
    } catch (BraidException refused) {
      assertThat(refused).hasMessageContaining("cannot be read");
    }
    try {
      Wire.reply(() -> new Topology(Packet.of(out -> out.put(input)).partitions()));
    } catch (BraidException refused) {
      assertThat(refused).hasMessageContaining("cannot be read");
    }
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/fuzz/pages.txt", delimiter = '\t')
  void aReplyIsReadOrRefused(String line) {
    fuzzerTestOneInput(line.translateEscapes().getBytes(ISO_8859_1));
  }
}
