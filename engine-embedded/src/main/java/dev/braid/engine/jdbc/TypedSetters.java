package dev.braid.engine.jdbc;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/**
 * Every typed setter is {@link #setObject(int, Object)}: a parameter's place in the statement
 * decides its type. Dates and times are instants, so a calendar changes nothing.
 */
interface TypedSetters extends SetterRefusals {
  @Override
  void setObject(int parameter, @Nullable Object value) throws SQLException;

  @Override
  default void setBoolean(int parameter, boolean value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setByte(int parameter, byte value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setShort(int parameter, short value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setInt(int parameter, int value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setLong(int parameter, long value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setFloat(int parameter, float value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setDouble(int parameter, double value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setBigDecimal(int parameter, @Nullable BigDecimal value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setString(int parameter, @Nullable String value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setNString(int parameter, @Nullable String value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setBytes(int parameter, byte @Nullable [] value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setDate(int parameter, @Nullable Date value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setTime(int parameter, @Nullable Time value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setTimestamp(int parameter, @Nullable Timestamp value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setArray(int parameter, @Nullable Array value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setDate(int parameter, @Nullable Date value, @Nullable Calendar ignored)
      throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setTime(int parameter, @Nullable Time value, @Nullable Calendar ignored)
      throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setTimestamp(int parameter, @Nullable Timestamp value, @Nullable Calendar ignored)
      throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setObject(int parameter, @Nullable Object value, int type) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setObject(int parameter, @Nullable Object value, int type, int scale)
      throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setObject(int parameter, @Nullable Object value, java.sql.SQLType type)
      throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setObject(int parameter, @Nullable Object value, java.sql.SQLType type, int scale)
      throws SQLException {
    setObject(parameter, value);
  }

  @Override
  default void setNull(int parameter, int type) throws SQLException {
    setObject(parameter, null);
  }

  @Override
  default void setNull(int parameter, int type, String typeName) throws SQLException {
    setObject(parameter, null);
  }
}
