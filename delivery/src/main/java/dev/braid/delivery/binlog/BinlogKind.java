package dev.braid.delivery.binlog;

import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.OutputKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Binlog} from SQL's options or those of {@code braid relay}. */
public final class BinlogKind implements OutputKind {
  private static final String SCHEME = "binlog:";

  @Override
  public String name() {
    return "binlog";
  }

  @Override
  public List<String> options() {
    return Binlog.OPTIONS;
  }

  @Override
  public @Nullable Map<String, String> optionsOf(String target) {
    return target.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        ? Map.of(Binlog.DIRECTORY, target.substring(SCHEME.length()))
        : null;
  }

  @Override
  public Output build(Options options) {
    return new Binlog(options);
  }
}
