package dev.braid.core.wire;

import com.google.common.base.Throwables;
import dev.braid.core.BraidException;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;

/** Makes calls to one server. Thread-safe, and holds nothing that needs closing. */
public final class ServerClient {
  private static final Duration CONNECT_TIME_LIMIT = Duration.ofSeconds(10);
  public static final Duration REPLY_TIME_LIMIT = Duration.ofMinutes(10);

  /** Java 17 cannot close a client, so there is one for each set of trusted certificates. */
  private static final Map<List<Certificate>, HttpClient> CLIENTS = new ConcurrentHashMap<>();

  private final Endpoint endpoint;
  private final HttpClient http;

  public ServerClient(Endpoint endpoint) {
    this.endpoint = endpoint;
    this.http = CLIENTS.computeIfAbsent(endpoint.trusted(), ServerClient::newClient);
  }

  private static HttpClient newClient(List<Certificate> trusted) {
    HttpClient.Builder client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIME_LIMIT)
            // Nothing that handles a reply blocks, and a change of thread costs more than the work.
            .executor(Runnable::run);
    return (trusted.isEmpty() ? client : client.sslContext(trusting(trusted))).build();
  }

  private static SSLContext trusting(List<Certificate> certificates) {
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate : certificates) {
        store.setCertificateEntry("authority " + store.size(), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new BraidException("The certificates of ca_file cannot be used: " + e.getMessage(), e);
    }
  }

  /**
   * Makes a call that is safe to repeat, and waits for its reply. If the connection breaks, it is
   * sent once more, since a server may close an idle connection just as it is used.
   */
  public ByteCursor call(String path, ByteSink body) throws CallFailure {
    return call(path, body, REPLY_TIME_LIMIT);
  }

  /** As {@link #call(String, ByteSink)}, with another limit on the wait. */
  public ByteCursor call(String path, ByteSink body, Duration limit) throws CallFailure {
    if (body.size() > Wire.MAX_REQUEST_BYTES) {
      throw new CallFailure(tooLarge());
    }
    HttpRequest request = request(path, body).timeout(limit).build();
    try {
      return send(request);
    } catch (IOException first) {
      CallFailure failure = failure(first);
      if (failure.isHarmless()
          || first instanceof HttpTimeoutException
          || Thread.currentThread().isInterrupted()) {
        throw failure;
      }
      try {
        return send(request);
      } catch (IOException | CallFailure second) {
        failure.addSuppressed(second);
        throw failure;
      }
    }
  }

  /** The refusal of a request past {@link Wire#MAX_REQUEST_BYTES}. */
  public static Problem tooLarge() {
    return new Problem(
        413,
        "too-large",
        "The request is over the limit of "
            + (Wire.MAX_REQUEST_BYTES >> 20)
            + " MiB. Send fewer rows at a time.");
  }

  private ByteCursor send(HttpRequest request) throws IOException, CallFailure {
    HttpResponse<byte[]> reply;
    try {
      reply = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("The thread was interrupted", e);
    }
    if (!isAnswer(reply.statusCode(), reply.headers())) {
      throw new CallFailure(Problem.of(reply.statusCode(), reply.body()));
    }
    return new ByteCursor(reply.body(), 0);
  }

  static boolean isAnswer(int status, HttpHeaders headers) {
    return status == 200 && headers.allValues("Content-Type").contains(Wire.MEDIA_TYPE);
  }

  /**
   * Makes a call whose reply stays open, and returns at once.
   *
   * @param onBytes told whether the bytes that came hold a {@link Wire#SIGNAL}; it must not block
   * @return what fails with a {@link CallFailure} when the reply ends or falls silent, and can be
   *     cancelled to end it
   */
  public CompletableFuture<Void> listen(String path, ByteSink body, Consumer<Boolean> onBytes) {
    return new OpenReply(onBytes, this::failure).start(http, request(path, body).build());
  }

  private HttpRequest.Builder request(String path, ByteSink body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(endpoint.resolve(path))
            .header("Content-Type", Wire.MEDIA_TYPE)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body.array(), 0, body.size()));
    String token = endpoint.token();
    return token == null ? request : request.header("Authorization", "Bearer " + token);
  }

  private CallFailure failure(Throwable cause) {
    List<Throwable> chain = Throwables.getCausalChain(cause);
    if (chain.stream().anyMatch(CertificateException.class::isInstance)) {
      return new CallFailure(
          "The certificate of "
              + endpoint
              + (endpoint.trusted().isEmpty()
                  ? " is not trusted, or is for another host. Add ca_file=FILE to the URL, with the certificate or its issuer."
                  : " is for another host, has expired, or does not stem from the ca_file: "
                      + Throwables.getRootCause(cause).getMessage()
                      + ". Use a name that it lists, and check that file."),
          true,
          cause);
    } else if (chain.stream()
        .anyMatch(
            link ->
                link instanceof ConnectException || link instanceof HttpConnectTimeoutException)) {
      return new CallFailure(
          "Cannot reach " + endpoint + ". Check the URL, and that 'braid serve' is running.",
          true,
          cause);
    }
    return new CallFailure(
        "The connection to "
            + endpoint
            + " was lost"
            + (chain.stream().anyMatch(SSLException.class::isInstance) ? " in TLS" : "")
            + ". Check that the server is not stopping, and that the URL says https just if it has a certificate.",
        false,
        cause);
  }

  @Override
  public String toString() {
    return endpoint.toString();
  }
}
