package dev.braid.engine.remote;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.wire.CallFailure;
import dev.braid.core.wire.Endpoint;
import dev.braid.core.wire.Problem;
import dev.braid.core.wire.ServerClient;
import dev.braid.core.wire.Wire;
import dev.braid.engine.error.Cancellation;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.session.Prepared;
import dev.braid.engine.session.Relation;
import dev.braid.engine.session.Session;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A session on a server. It lives as long as one open reply, its tether, so the server rolls it
 * back when this process vanishes. Calls are numbered, and the server answers a repeat from memory
 * without running it again.
 */
public final class HttpSession implements Session {
  /** The route that opens a session. */
  public static final String OPEN_PATH = "/v1/session/open";

  /**
   * The route that stops a run. It takes the session's id and the number of the call that began it.
   */
  public static final String CANCEL_PATH = "/v1/session/cancel";

  /** The route for everything else. */
  public static final String CALL_PATH = "/v1/session/call";

  /** Longer than a call's, since a silent call is only repeated, and a silent tether is the end. */
  private static final Duration PATIENCE = Wire.SILENCE.multipliedBy(3);

  private final ServerClient server;
  private final String id;
  private final CompletableFuture<Void> tether;
  private long calls;
  private volatile boolean autoCommit = true;
  private volatile Duration replyTimeLimit = ServerClient.NO_LIMIT;

  private HttpSession(ServerClient server, String id, CompletableFuture<Void> tether) {
    this.server = server;
    this.id = id;
    this.tether = tether;
  }

  /**
   * Opens {@code jdbc:braid:http://HOST:PORT}. The password is the token, if the URL has none.
   *
   * @param seconds how long the server has to answer; 0 for as long as a call would wait
   */
  public static HttpSession open(String url, @Nullable String password, int seconds)
      throws SQLException {
    ServerClient server;
    try {
      server = new ServerClient(Endpoint.parse(url, password));
    } catch (BraidException e) {
      throw ErrorCode.BAD_URL.exception(String.valueOf(e.getMessage())).toSqlException();
    }
    String id = UUID.randomUUID().toString();
    ByteSink request = new ByteSink(64);
    request.putText(id);
    CompletableFuture<Boolean> ready = new CompletableFuture<>();
    CompletableFuture<Void> tether = server.listen(OPEN_PATH, request, PATIENCE, ready::complete);
    if (seconds > 0) {
      var unused = ready.orTimeout(seconds, TimeUnit.SECONDS);
    }
    try {
      CompletableFuture.anyOf(ready, tether).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException) {
        tether.cancel(true);
        throw new SQLTimeoutException(
            "The server did not answer within the login timeout of " + seconds + " s.", "08001");
      }
      CallFailure failure = (CallFailure) requireNonNull(e.getCause());
      Problem problem = failure.problem();
      throw new SQLException(
          failure.getMessage(),
          problem != null && problem.status() == 401 ? "28000" : "08001",
          failure);
    }
    return new HttpSession(server, id, tether);
  }

  /** The URL with no token in it. */
  public String url() {
    return "jdbc:braid:" + server;
  }

  @Override
  public Prepared prepare(String sql) throws SQLException {
    return SessionWire.read(
        call(SessionCall.PREPARE, false, out -> SessionWire.putValue(sql, out)),
        reply -> new HttpPrepared(this, sql, reply));
  }

  @Override
  public boolean autoCommit() {
    return autoCommit;
  }

  @Override
  public synchronized void autoCommit(boolean on) throws SQLException {
    if (on != autoCommit) {
      call(SessionCall.AUTO_COMMIT, on, out -> Wire.putFlag(on, out));
      autoCommit = on;
    }
  }

  @Override
  public void commit() throws SQLException {
    call(SessionCall.COMMIT, !autoCommit, out -> {});
  }

  @Override
  public void rollback() throws SQLException {
    call(SessionCall.ROLLBACK, false, out -> {});
  }

  @Override
  public List<Relation> relations() throws SQLException {
    return SessionWire.read(call(SessionCall.RELATIONS, false, out -> {}), SessionWire::relations);
  }

  @Override
  public void replyTimeLimit(Duration limit) {
    replyTimeLimit = limit.isZero() ? ServerClient.NO_LIMIT : limit;
  }

  /** Makes a call that begins a run, which the cancellation then stops on the server. */
  synchronized ByteCursor run(
      SessionCall call, boolean commits, Cancellation cancellation, Consumer<ByteSink> arguments)
      throws SQLException {
    long number = calls + 1;
    cancellation.relayTo(() -> cancel(number));
    try {
      cancellation.begin();
    } catch (EngineException e) {
      throw e.toSqlException();
    }
    return call(
        call, commits, arguments.andThen(out -> out.putVarint(cancellation.timeoutSeconds())));
  }

  private void cancel(long run) {
    ByteSink request = new ByteSink(64);
    request.putText(id);
    request.putVarint(run);
    try {
      var unused = send(CANCEL_PATH, request);
    } catch (CallFailure e) {
      // Ending the session stops the run as well.
      close();
    }
  }

  @Override
  public boolean isLost() {
    return tether.isDone();
  }

  @Override
  public void close() {
    tether.cancel(true);
  }

  /** With {@code commits}, the call makes something last, so a lost reply leaves a doubt. */
  @CanIgnoreReturnValue
  synchronized ByteCursor call(SessionCall call, boolean commits, Consumer<ByteSink> arguments)
      throws SQLException {
    if (tether.isDone()) {
      throw new SQLException(
          "The connection to "
              + server
              + " has ended, and what it had not committed was rolled back. Open a new one.",
          "08003");
    }
    ByteSink request = new ByteSink(256);
    request.putText(id);
    request.putVarint(++calls);
    request.putText(call.name());
    arguments.accept(request);
    ByteCursor reply;
    try {
      reply = send(CALL_PATH, request);
    } catch (CallFailure failure) {
      throw explain(failure, commits);
    }
    if (!SessionWire.read(reply, Wire::flag)) {
      throw SessionWire.read(reply, SessionWire::failure);
    }
    return reply;
  }

  private ByteCursor send(String path, ByteSink request) throws CallFailure {
    return server.call(path, request, replyTimeLimit, () -> !tether.isDone());
  }

  /** Unless the call was only too large, the session ends: what the server holds is not known. */
  private SQLException explain(CallFailure failure, boolean commits) {
    Problem problem = failure.problem();
    if (problem != null && problem.status() == 413) {
      return ErrorCode.LIMIT_EXCEEDED.exception(problem.detail()).toSqlException();
    }
    close();
    return commits && !failure.isHarmless()
        ? new SQLException(
            failure.getMessage()
                + " It is not known whether the commit took effect. Look at the data before you repeat it.",
            "08007",
            failure)
        : new SQLException(
            failure.getMessage() + " What was not committed is rolled back.", "08006", failure);
  }
}
