package dev.braid.engine.jdbc.contract;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps nothing but itself. */
public interface SelfWrapper extends Wrapper {
  static <T> T cast(Object self, Class<T> type) throws SQLException {
    Failures.checkGiven("class", type);
    if (!type.isInstance(self)) {
      throw new SQLException("This object is not a " + type.getName() + ".", "HY000");
    }
    return type.cast(self);
  }

  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    return cast(this, type);
  }

  @Override
  default boolean isWrapperFor(Class<?> type) {
    return type != null && type.isInstance(this);
  }
}
