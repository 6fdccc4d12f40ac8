package dev.braid.engine.remote;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.type.DataType;
import dev.braid.core.wire.Wire;
import dev.braid.engine.error.Cancellation;
import dev.braid.engine.session.Prepared;
import dev.braid.engine.session.Result;
import dev.braid.engine.session.ResultColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A statement that a server has parsed. Each call sends its text, so nothing needs closing. */
final class HttpPrepared implements Prepared {
  private final HttpSession session;
  private final String sql;
  private final int parameterCount;
  private final boolean query;
  private final boolean readOnly;
  private final boolean transactional;

  /** Takes the reply to {@link SessionCall#PREPARE}. */
  HttpPrepared(HttpSession session, String sql, ByteCursor parsed) {
    this.session = session;
    this.sql = sql;
    this.parameterCount = parsed.count();
    this.query = Wire.flag(parsed);
    this.readOnly = Wire.flag(parsed);
    this.transactional = Wire.flag(parsed);
  }

  @Override
  public int parameterCount() {
    return parameterCount;
  }

  @Override
  public boolean isQuery() {
    return query;
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public boolean isTransactional() {
    return transactional;
  }

  @Override
  public List<@Nullable DataType> parameterTypes() throws SQLException {
    return SessionWire.read(describe(SessionCall.PARAMETER_TYPES), SessionWire::types);
  }

  @Override
  public List<ResultColumn> columns() throws SQLException {
    return SessionWire.read(describe(SessionCall.COLUMNS), SessionWire::columns);
  }

  @Override
  public Result execute(@Nullable Object[] parameters, Cancellation cancellation)
      throws SQLException {
    return SessionWire.read(
        run(SessionCall.EXECUTE, cancellation, out -> SessionWire.putValues(parameters, out)),
        reply ->
            Wire.flag(reply) ? new HttpRows(session, reply) : new Result.Count(reply.varint()));
  }

  @Override
  public long[] executeBatch(List<@Nullable Object[]> batch, Cancellation cancellation)
      throws SQLException {
    return SessionWire.read(
        run(
            SessionCall.BATCH,
            cancellation,
            out -> Wire.putAll(batch, parameters -> SessionWire.putValues(parameters, out), out)),
        reply -> LongStream.generate(reply::varint).limit(batch.size()).toArray());
  }

  private ByteCursor describe(SessionCall call) throws SQLException {
    return session.call(call, false, this::putText);
  }

  private ByteCursor run(SessionCall call, Cancellation cancellation, Consumer<ByteSink> arguments)
      throws SQLException {
    boolean commits = !readOnly && (session.autoCommit() || !transactional);
    return session.run(
        call,
        commits,
        cancellation,
        out -> {
          putText(out);
          arguments.accept(out);
        });
  }

  private void putText(ByteSink out) {
    SessionWire.putValue(sql, out);
  }
}
