package dev.braid.engine.error;

import org.jspecify.annotations.Nullable;
/** The failures that arise below SQL. Those that Phoenix has too carry its SQLSTATE and code. */
public enum ErrorCode {
  CANNOT_OPEN("08004", 103),
  CLOSED("08003", 111),
  STORAGE("58030", 101),
  ILLEGAL_DATA("22000", 201),
  NULL_NOT_ALLOWED("23018", 218),
  CONFLICT("40001", 523),
  COLUMN_UNDEFINED("42703", 504),
  COLUMN_EXISTS("42711", 503),
  PRIMARY_KEY_MISSING("42888", 509),
  KEY_COLUMN_FIXED("42817", 506),
  INVALID_BUCKETS("42Y80", 1021),
  TABLE_UNDEFINED("42M03", 1012),
  TABLE_EXISTS("42M04", 1013),
  CDC_EXISTS("44A45", 10963),
  INVALID_ARGUMENT("22023", 0),
  NOT_SUPPORTED("0A000", 0),
  LIMIT_EXCEEDED("54000", 0),
  CHANGES_EXPIRED("72000", 0);

  private final String sqlState;
  private final int code;

  ErrorCode(String sqlState, int code) {
    this.sqlState = sqlState;
    this.code = code;
  }

  public EngineException exception(String message) {
    return exception(message, null);
  }

  public EngineException exception(String message, @Nullable Throwable cause) {
    return new EngineException(sqlState, code, message, cause);
  }

  public boolean matches(EngineException failure) {
    return failure.sqlState().equals(sqlState) && failure.errorCode() == code;
  }
}
