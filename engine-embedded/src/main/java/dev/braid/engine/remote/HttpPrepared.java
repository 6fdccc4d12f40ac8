package dev.braid.engine.remote;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.type.DataType;
import dev.braid.core.wire.Wire;
import dev.braid.engine.session.Prepared;
import dev.braid.engine.session.Result;
import dev.braid.engine.session.ResultColumn;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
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
    ByteCursor reply = call(SessionCall.PARAMETER_TYPES, false, out -> {});
    return Wire.<@Nullable DataType>list(
        () -> Wire.optional(() -> DataType.parse(reply.text()), reply), reply);
  }

  @Override
  public List<ResultColumn> columns() throws SQLException {
    return SessionWire.columns(call(SessionCall.COLUMNS, false, out -> {}));
  }

  @Override
  public Result execute(@Nullable Object... parameters) throws SQLException {
    ByteCursor reply =
        call(SessionCall.EXECUTE, commits(), out -> SessionWire.putValues(parameters, out));
    return Wire.flag(reply) ? new HttpRows(session, reply) : new Result.Count(reply.varint());
  }

  @Override
  public long[] executeBatch(List<@Nullable Object[]> batch) throws SQLException {
    ByteCursor reply =
        call(
            SessionCall.BATCH,
            commits(),
            out -> Wire.putAll(batch, parameters -> SessionWire.putValues(parameters, out), out));
    long[] counts = new long[batch.size()];
    Arrays.setAll(counts, entry -> reply.varint());
    return counts;
  }

  private boolean commits() {
    return !readOnly && (session.autoCommit() || !transactional);
  }

  private ByteCursor call(SessionCall call, boolean commits, Consumer<ByteSink> arguments)
      throws SQLException {
    return session.call(
        call,
        commits,
        out -> {
          SessionWire.putValue(sql, out);
          arguments.accept(out);
        });
  }
}
