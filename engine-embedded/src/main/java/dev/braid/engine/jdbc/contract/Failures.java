package dev.braid.engine.jdbc.contract;

import com.google.common.primitives.Ints;
import dev.braid.core.type.ValueException;
import java.sql.BatchUpdateException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Gives each failure the {@link SQLException} subclass that JDBC assigns to its SQLSTATE. */
public final class Failures {
  public interface Call<T> {
    T get() throws SQLException;
  }

  public interface Action {
    void run() throws SQLException;
  }

  private Failures() {}

  public static <T> T call(Call<T> call) throws SQLException {
    try {
      return call.get();
    } catch (SQLException e) {
      throw typed(e);
    }
  }

  public static void run(Action action) throws SQLException {
    try {
      action.run();
    } catch (SQLException e) {
      throw typed(e);
    }
  }

  /** JDBC has a timeout thrown as it is, also from a batch. */
  public static SQLException batch(SQLException failure, long[] counts) {
    return failure instanceof java.sql.SQLTimeoutException
        ? failure
        : new BatchUpdateException(
            failure.getMessage(), failure.getSQLState(), failure.getErrorCode(), counts, failure);
  }

  public static SQLException of(String state, String message) {
    return of(state, message, 0, null);
  }

  public static SQLException typed(SQLException failure) {
    return failure.getClass() != SQLException.class || failure.getSQLState() == null
        ? failure
        : of(
            failure.getSQLState(),
            failure.getMessage(),
            failure.getErrorCode(),
            failure.getCause());
  }

  /** A value could not be converted at a place, such as "Column TOTAL". */
  public static SQLException at(String place, ValueException failure) {
    return of(failure.sqlState(), place + ": " + failure.getMessage(), 0, failure);
  }

  public static SQLFeatureNotSupportedException unsupported(String feature) {
    return new SQLFeatureNotSupportedException("Braid does not support " + feature + ".", "0A000");
  }

  /** Turns JDBC's number of a column or parameter, which counts from 1, into an index. */
  public static int index(String what, int number, int count) throws SQLException {
    if (number < 1 || number > count) {
      throw of(
          "07009",
          "There is no " + what + " " + number + ". There are " + count + ", counted from 1.");
    }
    return number - 1;
  }

  public static void checkGiven(String what, @Nullable Object value) throws SQLException {
    if (value == null) {
      throw of("HY009", "The " + what + " cannot be null.");
    }
  }

  public static void checkNotNegative(String what, long value) throws SQLException {
    if (value < 0) {
      throw of("HY024", "The " + what + " cannot be negative.");
    }
  }

  public static void checkOneOf(String what, int value, int... allowed) throws SQLException {
    if (!Ints.contains(allowed, value)) {
      throw of("HY024", "JDBC has no " + what + " with the number " + value + ".");
    }
  }

  public static void checkKeysFlag(int flag) throws SQLException {
    checkOneOf(
        "flag for generated keys",
        flag,
        Statement.RETURN_GENERATED_KEYS,
        Statement.NO_GENERATED_KEYS);
  }

  private static SQLException of(
      String state, @Nullable String message, int code, @Nullable Throwable cause) {
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state, code, cause);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, code, cause);
      case "22" -> new SQLDataException(message, state, code, cause);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, code, cause);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, state, code, cause);
      case "40" -> new SQLTransactionRollbackException(message, state, code, cause);
      case "42" -> new SQLSyntaxErrorException(message, state, code, cause);
      case "TI" -> new java.sql.SQLTimeoutException(message, state, code, cause);
      default -> new SQLNonTransientException(message, state, code, cause);
    };
  }
}
