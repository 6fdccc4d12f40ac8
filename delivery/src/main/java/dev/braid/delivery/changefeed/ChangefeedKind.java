package dev.braid.delivery.changefeed;

import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.OutputKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code CREATE CHANGEFEED}, and the target {@code changefeed:kafka://HOST:PORT}. */
public final class ChangefeedKind implements OutputKind {
  private static final String SCHEME = "changefeed:";

  @Override
  public String name() {
    return "changefeed";
  }

  @Override
  public List<String> options() {
    return List.of(
        "INTO", "ENVELOPE", "DIFF", "UPDATED", "RESOLVED", "CURSOR", "INITIAL_SCAN", "FORMAT");
  }

  @Override
  public boolean takesSettings() {
    return true;
  }

  @Override
  public @Nullable Map<String, String> optionsOf(String target) {
    return target.toLowerCase(Locale.ROOT).startsWith(SCHEME)
        ? Map.of("INTO", target.substring(SCHEME.length()))
        : null;
  }

  @Override
  public Output build(Options options) {
    return new Changefeed(options);
  }
}
