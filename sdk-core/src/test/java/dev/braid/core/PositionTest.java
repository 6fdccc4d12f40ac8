package dev.braid.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import java.util.List;
import org.junit.jupiter.api.Test;

class PositionTest {
  private final Position position =
      new Position(
          List.of(
              new Position.Part(
                  new TableName("S", "C"),
                  "stream/1",
                  new Progress(
                      Cursor.after(new Hlc(5)),
                      ImmutableMap.of(
                          "a",
                          Cursor.at(new Hlc(7), 3),
                          "b",
                          Cursor.at(new Hlc(7), 3),
                          "c",
                          new Cursor(new Hlc(9), Cursor.COMPLETE, Cursor.Phase.LINGERING, "é"))))));

  @Test
  void itsTextIsUrlSafeAndReadsBackWithStrayWhiteSpace() {
    assertThat(position.toString()).matches("[\\w.-]+");
    assertThat(Position.parse(" " + position + "\r\n")).isEqualTo(position);
  }

  @Test
  void formatOneStaysReadable() {
    assertThat(
            Position.parse(
                "braid1.AQFTAUMIc3RyZWFtLzEF__________9_AAADAWEABwMAAAFiAQFjAAn__________38BAsOp-4Sk6Q"))
        .isEqualTo(position);
  }

  @Test
  void textThatIsCutAlteredOrNewerIsRefusedByName() {
    String text = position.toString();

    for (int length = "braid1.".length(); length < text.length(); length++) {
      String cut = text.substring(0, length);
      assertThatThrownBy(() -> Position.parse(cut))
          .isInstanceOf(BraidException.class)
          .hasMessageContaining("cut short or altered");
    }
    assertThatThrownBy(() -> Position.parse(text.substring(0, 12) + "x" + text.substring(13)))
        .hasMessageContaining("altered");
    assertThatThrownBy(() -> Position.parse("12345"))
        .hasMessageContaining("does not start with braid1");
    assertThatThrownBy(() -> Position.parse(text.replace("braid1", "braid2")))
        .hasMessageContainingAll("format 2", "upgrade");
  }
}
