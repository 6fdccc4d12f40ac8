package dev.braid.server.http;

import dev.braid.core.BraidException;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.time.Instants;
import dev.braid.core.wire.Problem;
import dev.braid.engine.error.EngineException;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.sql.SQLException;
import java.util.stream.Stream;
import reactor.util.Logger;
import reactor.util.Loggers;

/** Ends a request with a problem. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = Loggers.getLogger(Refusal.class);

  private final transient Problem problem;

  public Refusal(int status, String code, String detail) {
    this(new Problem(status, code, detail));
  }

  public Refusal(Problem problem) {
    super(problem.detail(), null, false, false);
    this.problem = problem;
  }

  public static Refusal malformed(String detail) {
    return new Refusal(400, "malformed", detail);
  }

  /** Nothing was done, and the same request may succeed later. */
  public static Refusal unavailable(String detail) {
    return new Refusal(503, Problem.UNAVAILABLE, detail);
  }

  /** What a client is told of a failure. Only a fault of Braid's own is logged. */
  public static Problem explain(Throwable failure) {
    String detail = String.valueOf(failure.getMessage());
    if (failure instanceof Refusal refusal) {
      return refusal.problem;
    } else if (failure instanceof EngineException engine) {
      return explain(engine.toSqlException());
    } else if (failure instanceof SQLException sql) {
      String state = String.valueOf(sql.getSQLState());
      return new Problem(status(state), "sql", detail).with("sql_state", state);
    } else if (failure instanceof UnknownStreamException) {
      return new Problem(404, Problem.UNKNOWN_STREAM, detail);
    } else if (failure instanceof StreamReplacedException) {
      return new Problem(410, Problem.STREAM_REPLACED, detail);
    } else if (failure instanceof ChangesExpiredException gap) {
      return new Problem(410, Problem.CHANGES_EXPIRED, detail)
          .with("from", Instants.format(gap.from()))
          .with("to", Instants.format(gap.to()));
    } else if (failure instanceof BraidException) {
      return new Problem(409, "refused", detail);
    }
    // A stranger's message may quote the request, so only its place is told.
    LOG.warn(
        "A request failed by a fault in Braid. Please report it: {} at {}",
        failure.getClass().getName(),
        Stream.of(failure.getStackTrace()).limit(8).toList());
    return new Problem(
        500, "fault", "The server failed by a fault in Braid. Its standard error tells where.");
  }

  public static byte[] toJson(Problem problem) {
    return problem.toJson(HttpResponseStatus.valueOf(problem.status()).reasonPhrase());
  }

  private static int status(String sqlState) {
    return switch (sqlState) {
      case "42501" -> 403;
      case "23505", "40001", "55006" -> 409;
      case "72000" -> 410;
      case "58030", Sql.DAMAGED -> 500;
      case "08003" -> 503;
      default -> 400;
    };
  }
}
