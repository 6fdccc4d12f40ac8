package dev.braid.reactor.http;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.time.Hlc;
import dev.braid.core.wire.CallFailure;
import dev.braid.core.wire.FeedName;
import dev.braid.core.wire.Problem;
import dev.braid.core.wire.ServerClient;
import dev.braid.core.wire.SourceCall;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Instant;
import java.util.function.Consumer;

/** Makes a source's calls, and gives their failures the types that they had on the server. */
record Link(ServerClient server) {
  @CanIgnoreReturnValue
  ByteCursor call(SourceCall call, Consumer<ByteSink> arguments) throws SQLException {
    ByteSink request = new ByteSink(256);
    arguments.accept(request);
    return call(call, request);
  }

  ByteCursor call(SourceCall call, ByteSink request) throws SQLException {
    try {
      return server.call(call.path(), request);
    } catch (CallFailure failure) {
      Problem problem = failure.problem();
      if (problem == null || problem.isTransient()) {
        throw new SQLTransientConnectionException(failure.getMessage(), "08006", failure);
      }
      throw refusal(problem, new ByteCursor(request.array(), 0));
    }
  }

  /** The failures that name a feed come only from calls that start with its name. */
  private static BraidException refusal(Problem problem, ByteCursor request) {
    return switch (problem.code()) {
      case Problem.UNKNOWN_STREAM -> new UnknownStreamException(problem.detail());
      case Problem.STREAM_REPLACED -> {
        FeedName feed = FeedName.read(request);
        yield new StreamReplacedException(feed.stream(), feed.identity());
      }
      case Problem.CHANGES_EXPIRED ->
          new ChangesExpiredException(
              FeedName.read(request).stream(), time(problem, "from"), time(problem, "to"));
      default -> new BraidException(problem.detail());
    };
  }

  private static Hlc time(Problem problem, String fact) {
    return Hlc.startOf(Instant.parse(String.valueOf(problem.facts().get(fact))).toEpochMilli());
  }
}
