package dev.braid.engine.syntax;

import dev.braid.core.Scope;
import dev.braid.core.schema.Spelling;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import java.util.List;
import java.util.stream.Stream;

/** Reads the scopes of INCLUDE and of the CDC_INCLUDE hint. */
public final class Scopes {
  private static final List<String> NAMES = Stream.of(Scope.values()).map(Scope::name).toList();

  private Scopes() {}

  /** Phoenix gives an unknown scope one SQLSTATE in a statement, and another in a hint. */
  public static Scope named(String name, ErrorCode unknown, Location at) {
    if (!NAMES.contains(name)) {
      throw unknown.at(at, "There is no change scope " + name + "." + Spelling.advice(name, NAMES));
    }
    return Scope.valueOf(name);
  }
}
