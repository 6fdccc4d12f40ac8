package dev.braid.core.type;

/** A value does not fit a type. The message never holds the value, which may be private. */
public final class ValueException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final String sqlState;

  private ValueException(String sqlState, String message) {
    super(message);
    this.sqlState = sqlState;
  }

  static ValueException mismatch(Object value, String target) {
    return mismatch(
        "A value of type "
            + value.getClass().getSimpleName()
            + " cannot be used as "
            + target
            + ".");
  }

  static ValueException mismatch(String message) {
    return new ValueException("22005", message);
  }

  static ValueException tooLarge(DataType type) {
    return tooLarge("The value is too large for " + type + ".");
  }

  static ValueException tooLarge(String message) {
    return new ValueException("22003", message);
  }

  static ValueException malformed(String message) {
    return new ValueException("22000", message);
  }

  /** Phoenix's SQLSTATE for this failure. */
  public String sqlState() {
    return sqlState;
  }
}
