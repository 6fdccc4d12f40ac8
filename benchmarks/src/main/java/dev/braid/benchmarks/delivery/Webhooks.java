package dev.braid.benchmarks.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.path.CatchUp;
import dev.braid.benchmarks.workload.Order;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Tally;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.webhook.Webhook;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import io.netty.handler.codec.http.HttpHeaders;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * Delivers a backlog with the default settings to a receiver on loopback, in the same JVM. Before
 * it answers, the receiver checks the signature and binds both images of every event.
 */
public final class Webhooks {
  private static final int EVENTS = Report.scaled(500_000);
  private static final String SECRET = "benchmark";
  private static final ObjectReader BODIES =
      JsonMapper.builder()
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build()
          .readerFor(Body.class);

  record Body(List<Event> events) {}

  record Event(@Nullable Order before, Order after) {}

  private Webhooks() {}

  public static void run(String url) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, 1);
        Braid braid = Braid.connect(url)) {
      orders.write(EVENTS);
      ChangeStream stream = braid.stream(orders.stream).untilNow();
      Report.compare(
          "events/s",
          Map.of(
              "a webhook to a local receiver",
              CatchUp.checked(orders, tally -> deliver(stream, tally))));
    }
  }

  private static double deliver(ChangeStream stream, Tally tally) throws Exception {
    DisposableServer receiver =
        HttpServer.create()
            .host("127.0.0.1")
            .port(0)
            .handle(
                (request, response) ->
                    request
                        .receive()
                        .aggregate()
                        .asByteArray()
                        .flatMap(
                            body ->
                                response
                                    .status(accept(request.requestHeaders(), body, tally))
                                    .send()))
            .bindNow();
    try {
      return Report.seconds(
          () -> {
            try (Delivery delivery =
                Delivery.start(
                    stream,
                    UUID.randomUUID().toString(),
                    Webhook.to("http://127.0.0.1:" + receiver.port(), SECRET))) {
              delivery.terminated().block();
            }
          });
    } finally {
      receiver.disposeNow();
    }
  }

  private static int accept(HttpHeaders headers, byte[] body, Tally tally) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), mac.getAlgorithm()));
      mac.update(
          (headers.get("webhook-id") + "." + headers.get("webhook-timestamp") + ".")
              .getBytes(UTF_8));
      if (!headers
          .get("webhook-signature")
          .equals("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)))) {
        return 401;
      }
      BODIES
          .<Body>readValue(body)
          .events()
          .forEach(event -> tally.add(event.before(), event.after()));
      return 204;
    } catch (GeneralSecurityException | JacksonException e) {
      return 400;
    }
  }
}
