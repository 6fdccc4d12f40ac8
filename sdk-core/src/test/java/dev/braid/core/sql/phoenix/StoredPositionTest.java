package dev.braid.core.sql.phoenix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import dev.braid.core.Position;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.sql.phoenix.bookmark.Bookmark;
import java.io.IOException;
import java.util.Collection;
import org.junit.jupiter.api.Test;

/** A position that the first release took in a Phoenix stream, just after a split. */
class StoredPositionTest {
  private static String stored() throws IOException {
    return Resources.toString(Resources.getResource(StoredPositionTest.class, "position"), UTF_8);
  }

  private static Collection<Cursor> cursors() throws IOException {
    return Position.parse(stored()).parts().get(0).progress().cursors().values();
  }

  @Test
  void itIsReadWithAllThatItsCursorsRemember() throws IOException {
    assertThat(cursors())
        .extracting(cursor -> cursor.phase() + " " + cursor.timestamp().epochMilli())
        .containsExactly(
            "READING 1798890227156",
            "LINGERING 1798886627600",
            "READING 1798890227156",
            "READING 1798890227156");
    assertThat(cursors())
        .allSatisfy(cursor -> assertThat(Bookmark.of(cursor).in(cursor)).isEqualTo(cursor));
    assertThat(Position.parse(stored())).hasToString(stored().strip());
  }

  @Test
  void aNewerCursorIsRefusedByName() throws IOException {
    Cursor known = cursors().iterator().next();
    Cursor newer =
        new Cursor(
            known.timestamp(),
            known.sequence(),
            known.phase(),
            known.state().replace("x1.", "x2."));
    assertThatThrownBy(() -> Bookmark.of(newer))
        .hasMessageContainingAll("Phoenix", "format 2", "upgrade");
  }
}
