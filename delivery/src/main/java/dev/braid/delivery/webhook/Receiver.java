package dev.braid.delivery.webhook;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.braid.core.BraidException;
import dev.braid.delivery.Outage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** The other end of a webhook, over a connection that is kept open. */
final class Receiver {
  private static final ContentType JSON = ContentType.create("application/json");

  /** An answer's body is only read so that the connection can be used again, and is never shown. */
  private static final int ANSWER_BYTES = 64 << 10;

  /** Short work to do while the receiver does its own. */
  interface Meanwhile {
    void run() throws InterruptedException;
  }

  private record Reply(int status, @Nullable String retryAfter) {}

  /** The addresses that are checked are the very ones that are connected to. */
  private static final class CheckedNames extends SystemDefaultDnsResolver {
    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
      InetAddress[] addresses = super.resolve(host);
      Address.requireAllowed(host, addresses);
      return addresses;
    }
  }

  private final Address address;
  private final Signer signer;
  private final Duration timeout;
  private final Clock clock;
  private final CloseableHttpClient client;

  /**
   * A socket heeds no interrupt, and its timeouts do not end an answer that trickles. So the caller
   * waits for one of these.
   */
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("braid-webhook-%d").setDaemon(true).build());

  Receiver(Address address, Signer signer, Duration timeout, Clock clock) {
    this.address = address;
    this.signer = signer;
    this.timeout = timeout;
    this.clock = clock;
    client =
        HttpClients.custom()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .setDnsResolver(new CheckedNames())
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setSocketTimeout(Timeout.DISABLED)
                            .setValidateAfterInactivity(TimeValue.ofMilliseconds(500))
                            .build())
                    .build())
            .setUserAgent("Braid")
            .disableRedirectHandling()
            .disableAutomaticRetries()
            .disableCookieManagement()
            .disableContentCompression()
            .disableAuthCaching()
            .build();
  }

  /**
   * Makes one try, and returns if it was accepted.
   *
   * @throws BraidException if trying again would not help
   */
  void post(Request request, Meanwhile meanwhile) throws Outage, InterruptedException {
    HttpPost post = signed(request);
    Future<Reply> sent = threads.submit(() -> exchange(post));
    try {
      meanwhile.run();
      Reply reply = sent.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
      Answer.judge(reply.status(), reply.retryAfter(), request, clock.instant());
    } catch (TimeoutException e) {
      throw new Outage(
          "The receiver did not answer " + request.id() + " in " + timeout.toMillis() + " ms.",
          Duration.ZERO,
          e);
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, BraidException.class);
      throw new Outage(
          "The receiver cannot be reached: " + Throwables.getRootCause(cause),
          Duration.ZERO,
          cause);
    } finally {
      if (!sent.isDone()) {
        post.cancel();
      }
    }
  }

  private HttpPost signed(Request request) {
    long now = clock.instant().getEpochSecond();
    HttpPost post = new HttpPost(address.uri());
    post.setHeader("webhook-id", request.id());
    post.setHeader("webhook-timestamp", now);
    post.setHeader("webhook-signature", signer.sign(request, now));
    post.setHeader("X-Idempotency-Key", request.id());
    if (address.authorization() != null) {
      post.setHeader("Authorization", address.authorization());
    }
    post.setEntity(new ByteArrayEntity(request.body(), JSON));
    return post;
  }

  private Reply exchange(HttpPost post) throws IOException {
    ClassicHttpResponse response = client.executeOpen(null, post, null);
    Header retryAfter = response.getFirstHeader("Retry-After");
    try (response) {
      HttpEntity body = response.getEntity();
      if (body != null && body.getContent().readNBytes(ANSWER_BYTES).length == ANSWER_BYTES) {
        post.cancel();
      }
    } catch (IOException e) {
      // The status is the answer, whatever becomes of the rest.
      post.cancel();
    }
    return new Reply(response.getCode(), retryAfter == null ? null : retryAfter.getValue());
  }

  void close() {
    client.close(CloseMode.IMMEDIATE);
    threads.shutdown();
  }
}
