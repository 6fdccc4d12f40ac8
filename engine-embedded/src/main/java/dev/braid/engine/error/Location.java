package dev.braid.engine.error;

import java.io.Serializable;

/** A place in a statement's text. Both parts count from 1. */
public record Location(int line, int column) implements Serializable {
  public static final Location START = new Location(1, 1);

  @Override
  public String toString() {
    return "line " + line + ", column " + column;
  }
}
