package dev.braid.server.console;

import com.google.common.collect.Lists;
import dev.braid.server.http.Access;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import dev.braid.server.http.Route;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/**
 * The console's routes. They only read, and nothing is asked of the source while no page is
 * looking.
 */
public final class Console {
  /** After this long, a page is told that the source is slow, and the survey goes on. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Source source;
  private final InstantSource clock;
  private final Surveys surveys;
  private final Shapes shapes = new Shapes();
  private final Lineages lineages = new Lineages(shapes);
  private final LiveTails tails;

  public Console(Source source, InstantSource clock) {
    this.source = source;
    this.clock = clock;
    this.surveys = new Surveys(source, clock);
    this.tails = new LiveTails(source.braid(), shapes);
  }

  public List<Route> routes() {
    return List.of(
        new Route("GET", "/", Access.NONE, exchange -> Assets.send("index.html", exchange)),
        new Route(
            "GET",
            "/console/{name}",
            Access.NONE,
            exchange -> Assets.send(exchange.name(), exchange)),
        new Route("GET", "/v1/console/view", Access.READ, this::view),
        new Route("GET", "/v1/console/tail", Access.READ, tails::send));
  }

  /** Returns when no survey is reading the source, and none will. */
  public void stop() {
    surveys.stop();
  }

  private Mono<Void> view(Exchange exchange) {
    Map<String, String> asked = exchange.parameters("stream", "group", "lineage");
    return surveys
        .latest()
        .timeout(PATIENCE, Mono.error(() -> Refusal.unavailable("The source is slow to answer.")))
        .takeUntilOther(exchange.closing())
        .switchIfEmpty(Mono.error(Surveys::stopping))
        .publishOn(exchange.threads())
        .flatMap(
            survey ->
                exchange.reply(
                    Exchange.JSON, JsonMapper.shared().writeValueAsBytes(view(survey, asked))));
  }

  private PageView view(Survey survey, Map<String, String> asked) {
    Survey.StreamReport stream = survey.choose(asked.get("stream"));
    GroupReport group = stream == null ? null : stream.choose(asked.get("group"));
    Lineage lineage =
        stream == null ? null : lineages.of(stream, source.braid().stream(stream.id()));
    return new PageView(
        source.label(),
        source.engine() != null,
        source.served(),
        clock.millis(),
        survey.taken(),
        Lists.transform(survey.streams(), Survey.StreamReport::summary),
        survey.deliveries(),
        stream == null ? null : stream.id(),
        stream == null ? List.of() : Lists.transform(stream.groups(), GroupReport::summary),
        group == null ? null : group.summary().name(),
        group == null ? List.of() : group.fronts(),
        lineage == null || lineage.version().equals(asked.get("lineage")) ? null : lineage);
  }

  /**
   * All that a page shows but its tail. Times are milliseconds since the epoch.
   *
   * @param stream the one that was asked for, or with none asked for, the one most in need of a
   *     look; null if there is no such stream
   * @param lineage null if the page has this version already
   */
  private record PageView(
      String source,
      boolean engine,
      boolean served,
      long now,
      long taken,
      List<Survey.StreamSummary> streams,
      List<DeliveryReport> deliveries,
      @Nullable String stream,
      List<GroupReport.Summary> groups,
      @Nullable String group,
      List<GroupReport.Front> fronts,
      @Nullable Lineage lineage) {}
}
