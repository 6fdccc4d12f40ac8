package dev.braid.spring;

import static dev.braid.spring.App.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.Start;
import dev.braid.reactor.Braid;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.MediaType;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;
import tools.jackson.databind.json.JsonMapper;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ServerSentChangesTest {
  private final App app = new App().withWebServer().with("braid.sse.heartbeat", "50ms");
  private final ConfigurableApplicationContext context =
      app.start(App.Everything.class, Pages.class);

  @RestController
  static class Pages {
    private final Braid braid;
    private final ServerSentChanges changes;

    Pages(Braid braid, ServerSentChanges changes) {
      this.braid = braid;
      this.changes = changes;
    }

    @GetMapping("/live/{streams}")
    Flux<ServerSentEvent<Object>> live(
        @PathVariable List<String> streams,
        @RequestHeader(name = "Last-Event-ID", required = false) String id) {
      return changes.of(
          braid.stream(streams.get(0), streams.toArray(String[]::new)).from(Start.now()), id);
    }

    @GetMapping("/odd/{stream}")
    Flux<ServerSentEvent<Object>> odd(@PathVariable String stream) {
      return changes.of(
          braid.stream(stream).untilNow(),
          null,
          event -> App.id(event) % 2 == 0 ? null : event.after(App.Order.class));
    }
  }

  @AfterAll
  void close() {
    app.close();
  }

  private void create(String table) {
    app.run(
        "CREATE TABLE " + table + " (id BIGINT PRIMARY KEY, note VARCHAR)",
        "CREATE CDC " + table + "_cdc ON " + table);
  }

  private WebClient.RequestHeadersSpec<?> request(String path, String lastEventId) {
    return WebClient.create(
            "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"))
        .get()
        .uri(path)
        .accept(MediaType.TEXT_EVENT_STREAM)
        .headers(
            headers ->
                Optional.ofNullable(lastEventId).ifPresent(id -> headers.set("Last-Event-ID", id)));
  }

  private Flux<ServerSentEvent<String>> get(String path, String lastEventId) {
    return request(path, lastEventId)
        .retrieve()
        .bodyToFlux(new ParameterizedTypeReference<ServerSentEvent<String>>() {});
  }

  private String firstId(String path) {
    return get(path, null).blockFirst(PATIENCE).id();
  }

  @Test
  void aClientThatDropsAfterEveryEventGetsEachChangeOnce() {
    create("a");
    create("b");
    String id = firstId("/live/a_cdc,b_cdc");
    app.run(
        "UPSERT INTO a VALUES (1, 'x'), (2, 'x'), (3, 'x')",
        "ALTER TABLE a SPLIT AT (5)",
        "UPSERT INTO b VALUES (11, 'x'), (12, 'x')",
        "UPSERT INTO a VALUES (4, 'x'), (6, 'x')");

    List<Long> seen = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      if (i == 7) {
        app.run("UPSERT INTO a VALUES (7, 'x')");
      }
      ServerSentEvent<String> next =
          get("/live/a_cdc,b_cdc", id)
              .filter(message -> "change".equals(message.event()))
              .blockFirst(PATIENCE);
      seen.add(JsonMapper.shared().readTree(next.data()).at("/after/ID").asLong());
      id = next.id();
    }

    assertThat(seen).filteredOn(key -> key < 10).containsExactly(1L, 2L, 3L, 4L, 6L, 7L);
    assertThat(seen).filteredOn(key -> key > 10).containsExactly(11L, 12L);
  }

  @Test
  void aMappingChoosesAndShapesTheDataAndTheResponseEndsWithTheStream() {
    create("mapped");
    app.run("UPSERT INTO mapped VALUES (1, 'two\n\nid: lines'), (2, 'x'), (3, 'y'), (4, 'x')");

    assertThat(
            get("/odd/mapped_cdc", null)
                .mapNotNull(ServerSentEvent::data)
                .collectList()
                .block(PATIENCE))
        .containsExactly("{\"id\":1,\"note\":\"two\\n\\nid: lines\"}", "{\"id\":3,\"note\":\"y\"}");
  }

  @Test
  void anIdleResponseHasHeartbeats() {
    assertThat(
            get("/live/orders_cdc", null)
                .mapNotNull(ServerSentEvent::comment)
                .take(2)
                .collectList()
                .block(PATIENCE))
        .containsExactly("heartbeat", "heartbeat");
  }

  @Test
  void aBadIdIsAnsweredWith400AndAReason() {
    create("other");
    String own = firstId("/live/orders_cdc");
    for (String id :
        List.of("17", own.substring(0, own.length() - 3), firstId("/live/other_cdc"))) {
      assertThat(
              request("/live/orders_cdc", id)
                  .exchangeToMono(
                      response ->
                          response
                              .bodyToMono(String.class)
                              .map(body -> response.statusCode().value() + " " + body))
                  .block(PATIENCE))
          .startsWith("400 Last-Event-ID is not an id that this stream has sent.");
    }
  }

  @Test
  void aGapIsAnnouncedAndEndsTheResponse() {
    create("replaced");
    String id = firstId("/live/replaced_cdc");
    app.run("DROP CDC replaced_cdc ON replaced", "CREATE CDC replaced_cdc ON replaced");

    ServerSentEvent<String> last = get("/live/replaced_cdc", id).blockLast(PATIENCE);

    assertThat(last.event()).isEqualTo("gap");
    assertThat(last.data()).contains("was dropped");
  }

  @Test
  void changesThatExpiredWhileAClientWasAwayAreAGap() {
    create("brief");
    String id = firstId("/live/brief_cdc");
    app.run(
        "UPSERT INTO brief VALUES (1, 'x')",
        "ALTER TABLE brief SET \"phoenix.max.lookback.age.seconds\" = 1");
    App.waitUntil(
        () -> {
          app.run("ALTER TABLE brief COMPACT");
          return app.sql().sql("SELECT id FROM brief_cdc").query().listOfRows().isEmpty();
        });

    assertThat(get("/live/brief_cdc", id).blockLast(PATIENCE).data())
        .contains("expired before they were read");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void shutdownEndsOpenResponsesCleanly() {
    StepVerifier.create(get("/live/orders_cdc", null))
        .expectNextCount(1)
        .then(context::close)
        .thenConsumeWhile(message -> true)
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void actuatorServesTheIndicator() {
    assertThat(context.getBean(HealthContributorRegistry.class).getContributor("braid"))
        .isNotNull();
  }
}
