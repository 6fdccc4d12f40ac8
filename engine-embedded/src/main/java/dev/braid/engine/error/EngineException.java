package dev.braid.engine.error;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.type.ValueException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A failure of the engine. The message names the cause and the remedy, and holds no row's values.
 */
public final class EngineException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String sqlState;
  private final int errorCode;
  private @Nullable Location location;

  public EngineException(
      String sqlState, int errorCode, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.sqlState = sqlState;
    this.errorCode = errorCode;
  }

  /** A value did not fit the place that {@code where} names. */
  public static EngineException of(ValueException cause, String where) {
    int code =
        switch (cause.sqlState()) {
          case "22005" -> 203;
          case "22003" -> 206;
          default -> 201;
        };
    return new EngineException(cause.sqlState(), code, where + ": " + cause.getMessage(), cause);
  }

  /** The failure of a statement that the engine ran through its own driver. */
  public static EngineException of(SQLException cause) {
    return new EngineException(
        String.valueOf(cause.getSQLState()),
        cause.getErrorCode(),
        String.valueOf(cause.getMessage()),
        cause);
  }

  /** A failure that the engine's feed has reported in the SDK's terms. */
  public static EngineException of(BraidException cause) {
    if (cause.getCause() instanceof EngineException own) {
      return own;
    }
    return (cause instanceof StreamReplacedException
            ? ErrorCode.TABLE_UNDEFINED
            : ErrorCode.ILLEGAL_DATA)
        .exception(String.valueOf(cause.getMessage()), cause);
  }

  /** This failure, placed in a statement's text unless it has a place already. */
  public EngineException at(Location place) {
    if (location == null) {
      location = place;
    }
    return this;
  }

  public String sqlState() {
    return sqlState;
  }

  /** Phoenix's number for this failure, or 0 if it has none. */
  public int errorCode() {
    return errorCode;
  }

  /** Its place in the statement's text, if it has one. */
  public @Nullable Location location() {
    return location;
  }

  /** The message without the place. */
  public String problem() {
    return requireNonNull(super.getMessage());
  }

  @Override
  public String getMessage() {
    return problem() + (location == null ? "" : " (" + location + ")");
  }

  public SQLException toSqlException() {
    return ErrorCode.CONFLICT.matches(this)
        ? new java.sql.SQLTransactionRollbackException(getMessage(), sqlState, errorCode, this)
        : new SQLException(getMessage(), sqlState, errorCode, this);
  }
}
