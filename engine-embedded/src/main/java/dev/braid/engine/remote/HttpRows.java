package dev.braid.engine.remote;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.session.ResultColumn;
import dev.braid.engine.session.Rows;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result, fetched a page at a time. The first comes with the reply to the query. */
final class HttpRows implements Rows {
  /** In a page, comes before each row. */
  static final int ROW = 0;

  /** Ends a page after which there may be more. */
  static final int MORE = 1;

  /** Ends the last page. */
  static final int END = 2;

  /** Ends the last page, and is followed by the failure. */
  static final int FAILED = 3;

  private final HttpSession session;
  private final long id;
  private final List<ResultColumn> columns;
  private @Nullable ByteCursor page;

  /** Whether the server still holds the result. */
  private boolean held;

  private @Nullable Object @Nullable [] current;
  private boolean complete;

  HttpRows(HttpSession session, ByteCursor reply) {
    this.session = session;
    this.id = reply.varint();
    this.columns = SessionWire.columns(reply);
    turnTo(reply);
  }

  /** A page's last byte repeats how it ends, so that this is known before its rows are read. */
  private void turnTo(ByteCursor next) {
    page = next;
    held = next.array()[next.array().length - 1] == MORE;
  }

  @Override
  public List<ResultColumn> columns() {
    return columns;
  }

  @Override
  public synchronized boolean next() throws SQLException {
    current = null;
    while (!complete) {
      ByteCursor in = page;
      if (in == null) {
        throw ErrorCode.RESULT_CLOSED
            .exception("The result was closed, or has failed. Run the query again.")
            .toSqlException();
      }
      int mark = SessionWire.read(in, ByteCursor::unsignedByte);
      if (mark == ROW) {
        current = SessionWire.read(in, this::row);
        return true;
      }
      page = null;
      switch (mark) {
        case MORE -> turnTo(session.call(SessionCall.FETCH, false, out -> out.putVarint(id)));
        case END -> complete = true;
        default -> throw SessionWire.read(in, SessionWire::failure);
      }
    }
    return false;
  }

  private @Nullable Object[] row(ByteCursor in) {
    @Nullable Object[] values = SessionWire.values(in);
    checkArgument(values.length == columns.size(), "A row has a value for each column.");
    return values;
  }

  @Override
  public @Nullable Object get(int column) {
    return requireNonNull(current, "There is no current row.")[column];
  }

  @Override
  public synchronized void close() {
    page = null;
    if (held) {
      held = false;
      try {
        session.call(SessionCall.DISCARD, false, out -> out.putVarint(id));
      } catch (SQLException e) {
        // The session has ended, and its results with it.
      }
    }
  }
}
