package dev.braid.engine.error;

import dev.braid.core.jdbc.Sql;
import org.jspecify.annotations.Nullable;

/** The engine's failures. Those that Phoenix has too carry its SQLSTATE and code. */
public enum ErrorCode {
  PARAMETER_COUNT("07001", 0),
  OUT_OF_RANGE("22003", 206),
  MISSING_LENGTH("22004", 207),
  TYPE_MISMATCH("22005", 203),
  BAD_LENGTH("22006", 208),
  NOT_CONSTANT("22008", 204),
  DIVISION_BY_ZERO("22012", 202),
  DUPLICATE_KEY("23505", 0),
  READ_ONLY("42000", 505),
  AMBIGUOUS_COLUMN("42702", 502),
  SECOND_PRIMARY_KEY("42889", 510),
  ORDER_NOT_SELECTED("42890", 511),
  BAD_PRIMARY_KEY("42891", 512),
  DUPLICATE_COLUMN("42892", 514),
  BINARY_ARRAY("42896", 519),
  WRONG_TABLE("42913", 536),
  FUNCTION_UNDEFINED("42F01", 6001),
  FAMILY_UNDEFINED("42I01", 1001),
  KEY_IN_FAMILY("42J01", 1003),
  OPEN_ENDED_KEY("42J03", 1005),
  SYNTAX("42P00", 601),
  STAR_WITHOUT_TABLE("42Y10", 1057),
  MISPLACED_AGGREGATE("42Y26", 1017),
  NOT_GROUPED("42Y27", 1018),
  VALUE_COUNT("42Y60", 1020),
  SALT_FIXED("42Y82", 1024),
  BAD_DEFAULT("42Y90", 1031),
  FAMILY_FIXED("42Y93", 1034),
  KEY_ON_DUPLICATE("42Z18", 1218),
  IMMUTABLE_ON_DUPLICATE("42Z19", 1219),
  ASSIGNED_TWICE("42Z21", 1221),
  AGGREGATE_ON_DUPLICATE("42Z22", 1222),
  DESCENDING_BINARY("43A13", 1056),
  UNKNOWN_SCOPE("44A40", 10958),
  OUT_OF_MEMORY("50M01", 999),
  TOO_COMPLEX("54001", 0),
  BAD_POSITION("INT04", 2003),
  RESULT_CLOSED("XCL01", 1101),
  ROWS_DISCARDED("XCL08", 0),
  QUERY_IN_BATCH("XCL51", 1151),
  BAD_URL("08001", 102),
  CANNOT_OPEN("08004", 103),
  CLOSED("08003", 111),
  STORAGE("58030", 101),
  DAMAGED(Sql.DAMAGED, 0),
  FORBIDDEN("42501", 0),
  ILLEGAL_DATA("22000", 201),
  NULL_NOT_ALLOWED("23018", 218),
  CONFLICT("40001", 523),
  COLUMN_UNDEFINED("42703", 504),
  PRIMARY_KEY_MISSING("42888", 509),
  KEY_COLUMN_FIXED("42817", 506),
  INVALID_BUCKETS("42Y80", 1021),
  SALTED_SPLIT_POINTS("42Y81", 1022),
  TABLE_UNDEFINED("42M03", 1012),
  TABLE_EXISTS("42M04", 1013),
  CDC_EXISTS("44A45", 10963),
  INVALID_ARGUMENT("22023", 0),
  NOT_SUPPORTED("0A000", 0),
  IN_USE("55006", 0),
  GROUP_UNDEFINED("42704", 0),
  GROUP_EXISTS("42710", 0),
  LIMIT_EXCEEDED("54000", 0),
  CANCELLED("57014", 0),
  TIMED_OUT("TIM01", 6000),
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

  public EngineException at(Location location, String message) {
    return exception(message).at(location);
  }

  public boolean matches(EngineException failure) {
    return failure.sqlState().equals(sqlState) && failure.errorCode() == code;
  }
}
