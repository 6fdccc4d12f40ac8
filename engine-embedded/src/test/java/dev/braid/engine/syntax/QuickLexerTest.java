package dev.braid.engine.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.engine.grammar.SqlLexer;
import java.io.StringReader;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class QuickLexerTest {
  @Property(seed = "1")
  void itGivesTheGeneratedLexersTokensAtTheSamePlaces(@ForAll("texts") String text) {
    List<String> expected = tokens(new SqlLexer(new SqlText(text)));

    assertThat(tokens(new QuickLexer(new SqlText(text)))).isEqualTo(expected);
    assertThat(tokens(new QuickLexer(new SqlText(new StringReader(text))))).isEqualTo(expected);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "'", "''", "\"", "\\", "/*", "*/", "--", "\n", "\n\n\n", "\r\n", "   ", ";", ".",
            "12345", "e", "select", "words", "é", "😀")
        .list()
        .ofMaxSize(40)
        .map(parts -> String.join("", parts));
  }

  /** A token's own text gives its type, its range, its line and its column. */
  private static List<String> tokens(SqlLexer lexer) {
    return lexer.getAllTokens().stream().map(Object::toString).toList();
  }
}
