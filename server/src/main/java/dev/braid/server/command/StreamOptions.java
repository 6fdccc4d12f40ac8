package dev.braid.server.command;

import dev.braid.core.SourceSettings;
import dev.braid.core.schema.TableName;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The stream that a command works on, and what Phoenix cannot tell about itself. */
final class StreamOptions {
  @Mixin private final DatabaseOptions database = new DatabaseOptions();

  @Parameters(
      index = "1",
      paramLabel = "STREAM",
      description = "A change stream or CDC object, named as in SQL.")
  private String name = "";

  @Option(
      names = "--max-lookback",
      paramLabel = "TIME",
      order = 51,
      description =
          "Phoenix: how long the cluster keeps changes, such as 24h. Groups and positions need it, unless the client's configuration has it.")
  private @Nullable Duration maxLookback;

  @Option(
      names = "--settle-time",
      paramLabel = "TIME",
      order = 52,
      description = "Phoenix: how far to stay behind the servers' clock. Default: 5s.")
  private Duration settleTime = SourceSettings.defaults().settleTime();

  @Option(
      names = "--late-horizon",
      paramLabel = "TIME",
      order = 53,
      description = "Phoenix: how late an event may appear and still be found. Default: 1h.")
  private Duration lateHorizon = SourceSettings.defaults().lateHorizon();

  @Option(
      names = "--server-zone",
      paramLabel = "ZONE",
      order = 54,
      description = "Phoenix: the time zone of the region servers. Default: found by asking them.")
  private @Nullable ZoneId serverZone;

  /** Connects, lends the stream to an action, and closes the connection. */
  void use(Consumer<ChangeStream> action) throws IOException {
    // A name that is not one is refused before a slow connection is made.
    var unused = TableName.parseStream(name);
    SourceSettings settings = settings();
    database.requireExisting();
    try (Braid braid = database.open(url -> Braid.connect(url, settings))) {
      action.accept(braid.stream(name));
    }
  }

  private SourceSettings settings() {
    SourceSettings settings =
        SourceSettings.defaults().withSettleTime(settleTime).withLateHorizon(lateHorizon);
    settings = serverZone == null ? settings : settings.withServerZone(serverZone);
    return maxLookback == null ? settings : settings.withMaxLookback(maxLookback);
  }
}
