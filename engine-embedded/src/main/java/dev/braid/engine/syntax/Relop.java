package dev.braid.engine.syntax;

import java.util.Comparator;

/** A comparison's operator. */
public enum Relop {
  EQUAL("="),
  NOT_EQUAL("<>"),
  LESS("<"),
  AT_MOST("<="),
  GREATER(">"),
  AT_LEAST(">=");

  private final String symbol;

  Relop(String symbol) {
    this.symbol = symbol;
  }

  static Relop of(String symbol) {
    for (Relop operator : values()) {
      if (operator.symbol.equals(symbol)) {
        return operator;
      }
    }
    return NOT_EQUAL;
  }

  /** Whether it holds for two values that compare as a {@link Comparator} said. */
  public boolean holds(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER -> order > 0;
      case AT_LEAST -> order >= 0;
    };
  }

  /** The operator that says the same of swapped operands. */
  public Relop mirrored() {
    return switch (this) {
      case EQUAL, NOT_EQUAL -> this;
      case LESS -> GREATER;
      case AT_MOST -> AT_LEAST;
      case GREATER -> LESS;
      case AT_LEAST -> AT_MOST;
    };
  }

  @Override
  public String toString() {
    return symbol;
  }
}
