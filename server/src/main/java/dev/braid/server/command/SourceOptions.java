package dev.braid.server.command;

import dev.braid.core.SourceSettings;
import dev.braid.reactor.Braid;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The source that a command reads, and what Phoenix cannot tell about itself. */
final class SourceOptions {
  @Mixin private final DatabaseOptions database = new DatabaseOptions();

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

  /** The URL as it was typed, which may hold a secret. */
  String url() {
    return database.url();
  }

  Braid connect() throws IOException {
    SourceSettings settings = settings();
    database.requireExisting();
    return database.open(url -> Braid.connect(url, settings));
  }

  private SourceSettings settings() {
    SourceSettings settings =
        SourceSettings.defaults().withSettleTime(settleTime).withLateHorizon(lateHorizon);
    settings = serverZone == null ? settings : settings.withServerZone(serverZone);
    return maxLookback == null ? settings : settings.withMaxLookback(maxLookback);
  }
}
