package dev.braid.engine.remote;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.type.DataType;
import dev.braid.core.wire.Wire;
import dev.braid.engine.error.Cancellation;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.session.Prepared;
import dev.braid.engine.session.Result;
import dev.braid.engine.session.Rows;
import dev.braid.engine.session.Session;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The server's end of an {@link HttpSession}. Calls block, and run one at a time. */
public final class HostedSession implements AutoCloseable {
  private static final int MAX_RESULTS = 256;

  /** Small, so that the first rows come soon and one who wants only those gets few more. */
  private static final int FIRST_PAGE_BYTES = 32 << 10;

  private static final int PAGE_BYTES = 256 << 10;
  private static final int PARSED_CHARACTERS = 64 << 10;

  private static final ByteSink BROKEN =
      failed(new SQLException("The server failed while it ran the call.", "08007"));

  private final Session session;
  private final Map<Long, Rows> results = new HashMap<>();
  private final Cache<String, Prepared> statements =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(PARSED_CHARACTERS)
          .<String, Prepared>weigher((sql, parsed) -> sql.length())
          .build();

  /**
   * Of the run in hand and of the unfinished results, by the number of the call that began each.
   */
  private final Map<Long, Cancellation> runs = new ConcurrentHashMap<>();

  /** A cancel may overtake its call. */
  private volatile long lastCancelled;

  private long lastCall;
  private ByteSink lastReply = new ByteSink(0);

  /** Takes over the session. */
  public HostedSession(Session session) {
    this.session = session;
  }

  /** Refuses a statement that changes anything, for a client that may only read. */
  public static void requireReadOnly(Prepared statement) throws SQLException {
    if (!statement.isReadOnly()) {
      throw new SQLException(
          "The token is read-only, and this statement writes. Use the server's full token.",
          "42501");
    }
  }

  /**
   * Answers a request, from just after the session's id. The last one, if it comes again, gets the
   * reply that it had.
   *
   * @throws IllegalArgumentException or {@link IndexOutOfBoundsException} if it is malformed
   */
  public synchronized ByteSink answer(ByteCursor request, boolean mayWrite) {
    long number = request.varint();
    if (number != lastCall) {
      checkArgument(number > lastCall, "A later call has been answered.");
      ByteSink reply = new ByteSink(256);
      // Should the call throw, its repeat must still not run.
      lastCall = number;
      lastReply = BROKEN;
      try {
        Wire.putFlag(true, reply);
        run(SessionCall.valueOf(request.text()), request, mayWrite, reply);
        lastReply = reply;
      } catch (SQLException e) {
        lastReply = failed(e);
      } finally {
        if (!results.containsKey(number)) {
          runs.remove(number);
        }
      }
    }
    return lastReply;
  }

  /** Stops the run that a call began. It does not wait for the call in hand. */
  public void cancel(long call) {
    lastCancelled = call;
    Cancellation run = runs.get(call);
    if (run != null) {
      run.cancel();
    }
  }

  private Cancellation begin(ByteCursor in) {
    Cancellation run = new Cancellation(in.count());
    runs.put(lastCall, run);
    if (lastCancelled == lastCall) {
      run.cancel();
    }
    return run;
  }

  private static ByteSink failed(SQLException failure) {
    ByteSink reply = new ByteSink(128);
    Wire.putFlag(false, reply);
    SessionWire.putFailure(failure, reply);
    return reply;
  }

  private void run(SessionCall call, ByteCursor in, boolean mayWrite, ByteSink out)
      throws SQLException {
    switch (call) {
      case PREPARE -> {
        Prepared statement = statement(in, true);
        out.putVarint(statement.parameterCount());
        Wire.putFlag(statement.isQuery(), out);
        Wire.putFlag(statement.isReadOnly(), out);
        Wire.putFlag(statement.isTransactional(), out);
      }
      case PARAMETER_TYPES ->
          Wire.<@Nullable DataType>putAll(
              statement(in, true).parameterTypes(),
              type -> Wire.putOptional(type, known -> out.putText(known.toString()), out),
              out);
      case COLUMNS -> SessionWire.putColumns(statement(in, true).columns(), out);
      case EXECUTE -> execute(statement(in, mayWrite), SessionWire.values(in), begin(in), out);
      case BATCH -> {
        for (long count :
            statement(in, mayWrite)
                .executeBatch(Wire.list(() -> SessionWire.values(in), in), begin(in))) {
          out.putVarint(count);
        }
      }
      case FETCH -> writePage(in.varint(), PAGE_BYTES, out);
      case DISCARD -> discard(in.varint());
      case AUTO_COMMIT -> session.autoCommit(Wire.flag(in));
      case COMMIT -> session.commit();
      case ROLLBACK -> session.rollback();
      case RELATIONS ->
          Wire.putAll(session.relations(), relation -> SessionWire.putRelation(relation, out), out);
    }
  }

  private Prepared statement(ByteCursor in, boolean mayWrite) throws SQLException {
    String sql = String.valueOf(SessionWire.value(in));
    Prepared statement = statements.getIfPresent(sql);
    if (statement == null) {
      statement = session.prepare(sql);
      statements.put(sql, statement);
    }
    if (!mayWrite) {
      requireReadOnly(statement);
    }
    return statement;
  }

  private void execute(
      Prepared statement, @Nullable Object[] parameters, Cancellation run, ByteSink out)
      throws SQLException {
    if (statement.isQuery() && results.size() >= MAX_RESULTS) {
      throw ErrorCode.LIMIT_EXCEEDED
          .exception(
              "The connection has "
                  + MAX_RESULTS
                  + " unfinished results, which is the limit. Close some.")
          .toSqlException();
    }
    Result result = statement.execute(parameters, run);
    Wire.putFlag(result instanceof Rows, out);
    if (result instanceof Rows rows) {
      results.put(lastCall, rows);
      out.putVarint(lastCall);
      SessionWire.putColumns(rows.columns(), out);
      writePage(lastCall, FIRST_PAGE_BYTES, out);
    } else {
      out.putVarint(((Result.Count) result).rows());
    }
  }

  /** A failure goes into the page, so that the rows before it arrive as they do in process. */
  private void writePage(long id, int bytes, ByteSink out) {
    Rows rows = results.get(id);
    if (rows == null) {
      throw new IllegalArgumentException("There is no such result.");
    }
    @Nullable Object[] values = new Object[rows.columns().size()];
    int ending = HttpRows.MORE;
    try {
      for (int start = out.size(); out.size() - start < bytes; ) {
        if (!rows.next()) {
          ending = HttpRows.END;
          break;
        }
        for (int i = 0; i < values.length; i++) {
          values[i] = rows.get(i);
        }
        out.put(HttpRows.ROW);
        SessionWire.putValues(values, out);
      }
    } catch (SQLException e) {
      ending = HttpRows.FAILED;
      out.put(ending);
      SessionWire.putFailure(e, out);
    }
    out.put(ending);
    if (ending != HttpRows.MORE) {
      discard(id);
    }
  }

  private void discard(long id) {
    runs.remove(id);
    Rows rows = results.remove(id);
    if (rows != null) {
      rows.close();
    }
  }

  /** Stops the statement in hand, and rolls back what is pending. */
  @Override
  public void close() {
    session.close();
  }
}
