package dev.braid.engine.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.braid.core.schema.Spelling;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.grammar.SqlLexer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.InputMismatchException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;

/** Says why a statement did not parse: it uses SQL that the engine lacks, or it has a mistake. */
final class Diagnosis {
  private static final int MOST_EXPECTED = 8;

  /** By the words that a statement starts with. */
  private static final Map<String, String> LACKING =
      Map.ofEntries(
          Map.entry(
              "(CREATE|DROP|ALTER) ((UNIQUE|LOCAL|UNCOVERED) )*INDEX", "Secondary indexes are"),
          Map.entry(
              "(CREATE|DROP|ALTER) (OR REPLACE )?VIEW|(ALTER|REFRESH|CREATE OR REPLACE) MATERIALIZED",
              "A view can be made with CREATE MATERIALIZED VIEW v STREAMING AS, and dropped. This is"),
          Map.entry(
              "(DROP|ALTER|SHOW) CHANGEFEEDS?",
              "A changefeed is a change stream, so write CHANGE STREAM. This is"),
          Map.entry("SHOW VIEWS", "Write SHOW MATERIALIZED VIEWS. This SHOW is"),
          Map.entry("ALTER TABLE .*RENAME", "Renaming is"),
          Map.entry("(CREATE|DROP) SEQUENCE", "Sequences are"),
          Map.entry("(CREATE|DROP) FUNCTION", "User-defined functions are"),
          Map.entry(
              "(CREATE|DROP) SCHEMA|USE",
              "A schema is only a part of its tables' names, so this is"),
          Map.entry(
              "SHOW (TABLES|SCHEMAS|CREATE)", "Tables are listed in SYSTEM.CATALOG. This SHOW is"),
          Map.entry(
              "BEGIN|START TRANSACTION|COMMIT|ROLLBACK",
              "Transactions are begun and ended through the connection. In SQL this is"),
          Map.entry("GRANT|REVOKE", "Permissions are"),
          Map.entry("WITH", "Subqueries are"));

  private Diagnosis() {}

  static EngineException of(RecognitionException failure, List<Token> tokens) {
    Token offending = failure.getOffendingToken();
    int first = tokens.get(0).getType() == SqlLexer.EXPLAIN ? 1 : 0;
    String opening =
        tokens.stream().skip(first).limit(5).map(Diagnosis::word).collect(Collectors.joining(" "));
    for (Map.Entry<String, String> lacking : LACKING.entrySet()) {
      if (opening.matches("(?s)(" + lacking.getKey() + ") .*")) {
        return notSupported(lacking.getValue(), tokens.get(first));
      }
    }
    for (int i = Math.max(1, offending.getTokenIndex()); i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.getType() == SqlLexer.JOIN) {
        return notSupported("Joins are", token);
      } else if (token.getType() == SqlLexer.UNION) {
        return notSupported("UNION is", token);
      } else if (token.getType() == SqlLexer.SELECT && word(tokens.get(i - 1)).equals("(")) {
        return notSupported("Subqueries are", token);
      }
    }
    if (Set.of("RETURNING", "ROW_TIMESTAMP", "TABLESAMPLE", "UNIQUE", "REFERENCES", "CHECK")
        .contains(word(offending))) {
      return notSupported(word(offending) + " is", offending);
    }
    return ErrorCode.SYNTAX.at(Lexemes.at(offending), "Syntax error: " + mistake(failure, tokens));
  }

  static EngineException notSupported(String subject, Token at) {
    return ErrorCode.NOT_SUPPORTED.at(Lexemes.at(at), subject + " not supported.");
  }

  private static String mistake(RecognitionException failure, List<Token> tokens) {
    Token offending = failure.getOffendingToken();
    int index = offending.getTokenIndex();
    if (offending.getType() == SqlLexer.UNCLOSED) {
      return "this quote or comment is never closed. In a string, write a backslash as \\\\.";
    } else if (tokens.stream().anyMatch(token -> token.getText().equals("\0"))) {
      return "it has a NUL character, as text in UTF-16 does. Save it as UTF-8.";
    } else if (offending.getType() == Token.EOF && index == 0) {
      return "there is no statement.";
    } else if (index > 0 && tokens.get(index - 1).getType() == SqlLexer.SEMICOLON) {
      return "a second statement follows the first. Send them one at a time.";
    }
    String found =
        switch (offending.getType()) {
          case Token.EOF -> "the statement ends too early.";
          case SqlLexer.STRING, SqlLexer.HEX -> "a string is not expected here.";
          case SqlLexer.INTEGER, SqlLexer.DECIMAL, SqlLexer.DOUBLE ->
              "a number is not expected here.";
          default ->
              "\"" + Ascii.truncate(offending.getText(), 40, "...") + "\" is not expected here.";
        };
    return found + advice(failure, tokens.subList(Math.max(0, index - 1), index + 1));
  }

  /**
   * A misspelt keyword is often taken for an alias, so that the token after it is the one refused.
   */
  private static String advice(RecognitionException failure, List<Token> suspects) {
    List<String> keywords =
        IntStream.rangeClosed(SqlLexer.ADD, SqlLexer.WITH).mapToObj(Diagnosis::display).toList();
    List<Integer> expected = failure.getExpectedTokens().toList();
    boolean exact = failure instanceof InputMismatchException;
    if (exact && expected.size() == 1 && !expected.contains(Token.EOF)) {
      return " Expected " + display(expected.get(0)) + ".";
    }
    for (Token suspect : Lists.reverse(suspects)) {
      Optional<String> meant = Spelling.near(word(suspect), keywords);
      if (suspect.getType() == SqlLexer.WORD && meant.isPresent()) {
        return " Did you mean " + meant.get() + "?";
      }
    }
    String offending = word(failure.getOffendingToken());
    if (expected.contains(SqlLexer.WORD) && keywords.contains(offending)) {
      return " If it is a name, put it in double quotes.";
    }
    return exact && expected.size() <= MOST_EXPECTED
        ? expected.stream()
            .map(Diagnosis::display)
            .collect(Collectors.joining(" or ", " Expected ", "."))
        : "";
  }

  private static String display(int type) {
    return type == Token.EOF
        ? "the end"
        : SqlLexer.VOCABULARY.getDisplayName(type).replace("'", "").toUpperCase(Locale.ROOT);
  }

  private static String word(Token token) {
    return token.getText().toUpperCase(Locale.ROOT);
  }
}
