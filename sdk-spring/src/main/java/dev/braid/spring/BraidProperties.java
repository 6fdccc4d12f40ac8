package dev.braid.spring;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.SourceSettings;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The properties under {@code braid}.
 *
 * @param url Database to read: jdbc:braid:mem:NAME, jdbc:braid:file:DIR or jdbc:phoenix:HOST. By
 *     default, that of the application's DataSource.
 * @param shutdownTimeout How long listeners may take to finish what they have started.
 */
@ConfigurationProperties("braid")
public record BraidProperties(
    @Nullable String url,
    @DefaultValue("20s") Duration shutdownTimeout,
    @DefaultValue Phoenix phoenix,
    @DefaultValue HealthCheck health,
    @DefaultValue Sse sse) {

  /**
   * See {@link SourceSettings}, whose defaults apply to what is not set.
   *
   * @param settleTime How far reading stays behind the servers' clock. 5s by default.
   * @param maxLookback The cluster's phoenix.max.lookback.age.seconds. Groups and resuming need it,
   *     unless the Phoenix client's configuration has it.
   * @param lateHorizon How long after its timestamp a change may appear and still be found. 1h by
   *     default.
   * @param serverZone Time zone of the region servers' JVMs. Found by asking them by default.
   */
  public record Phoenix(
      @Nullable Duration settleTime,
      @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration maxLookback,
      @Nullable Duration lateHorizon,
      @Nullable ZoneId serverZone) {
    SourceSettings settings() {
      SourceSettings settings = SourceSettings.defaults();
      settings = settleTime == null ? settings : settings.withSettleTime(settleTime);
      settings = maxLookback == null ? settings : settings.withMaxLookback(maxLookback);
      settings = lateHorizon == null ? settings : settings.withLateHorizon(lateHorizon);
      return serverZone == null ? settings : settings.withServerZone(serverZone);
    }
  }

  /**
   * The health indicator.
   *
   * @param stuckAfter How long a change may keep failing before health is DOWN.
   */
  public record HealthCheck(@DefaultValue("30s") Duration stuckAfter) {}

  /**
   * Server-sent events.
   *
   * @param heartbeat Time between the comments that keep a response open.
   */
  public record Sse(@DefaultValue("15s") Duration heartbeat) {
    public Sse {
      checkArgument(
          heartbeat.toMillis() > 0, "braid.sse.heartbeat must be at least 1ms, not %s.", heartbeat);
    }
  }
}
