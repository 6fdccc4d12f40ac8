package dev.braid.engine.syntax;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.grammar.SqlParser;
import dev.braid.engine.grammar.SqlParser.RootContext;

/** A statement, and how many parameters it takes. */
public record Parsed(Stmt statement, int parameterCount) {
  /** Most programs prepare a few statements again and again. One with no parameters holds data. */
  private static final Cache<String, Parsed> RECENT =
      CacheBuilder.newBuilder()
          .maximumWeight(256 << 10)
          .<String, Parsed>weigher((sql, parsed) -> sql.length())
          .build();

  /**
   * Parses one statement.
   *
   * @throws EngineException if it is wrong, not supported or over a limit
   */
  public static Parsed of(String sql) {
    Parsed known = RECENT.getIfPresent(sql);
    if (known != null) {
      return known;
    }
    Parsed parsed = parse(sql);
    if (parsed.parameterCount > 0) {
      RECENT.put(sql, parsed);
    }
    return parsed;
  }

  private static Parsed parse(String sql) {
    BoundedParser parser = BoundedParser.of(sql, Location.START);
    RootContext root = parser.read(BoundedParser::root);
    ExpressionReader expressions = new ExpressionReader(parser.getTokenStream());
    Stmt statement = new StatementReader(expressions).visit(root.statement());
    return new Parsed(
        root.EXPLAIN() == null ? statement : new Stmt.Explain(statement),
        expressions.parameterCount());
  }

  /** Parses an expression that takes no parameters. */
  public static Expr expression(String sql) {
    BoundedParser parser = BoundedParser.of(sql, Location.START);
    SqlParser.ExpressionRootContext root = parser.read(BoundedParser::expressionRoot);
    ExpressionReader expressions = new ExpressionReader(parser.getTokenStream());
    Expr expression = expressions.visit(root.expression());
    if (expressions.parameterCount() > 0) {
      throw ErrorCode.SYNTAX.exception(
          "A definition takes no parameters. Write the value in its place.");
    }
    return expression;
  }
}
