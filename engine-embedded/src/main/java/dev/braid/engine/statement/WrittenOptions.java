package dev.braid.engine.statement;

import com.google.common.collect.Maps;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.syntax.Stmt;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The options of a stream as a statement gives them, so that a failure can point at its own. */
final class WrittenOptions {
  private final Map<String, Stmt.Setting> byName = new LinkedHashMap<>();
  private final Location fallback;

  /** A failure about an option that was not given points at the fallback. */
  WrittenOptions(List<Stmt.Setting> options, Location fallback) {
    this.fallback = fallback;
    for (Stmt.Setting option : options) {
      String name = option.name().toUpperCase(Locale.ROOT);
      if (byName.put(name, option) != null) {
        throw ErrorCode.INVALID_ARGUMENT.at(
            option.at(), "The option " + name + " is given twice. Remove one.");
      }
    }
  }

  /** By their names in upper case. */
  Map<String, String> values() {
    return Maps.transformValues(byName, Stmt.Setting::value);
  }

  Location placeOf(String name) {
    Stmt.Setting option = byName.get(name.toUpperCase(Locale.ROOT));
    return option == null ? fallback : option.at();
  }
}
