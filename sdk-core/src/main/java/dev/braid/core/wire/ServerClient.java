package dev.braid.core.wire;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Shorts;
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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;

/** Makes calls to one server. Thread-safe, and holds nothing that needs closing. */
public final class ServerClient {
  /** For a call that may take as long as the server works on it. */
  public static final Duration NO_LIMIT = Duration.ofNanos(Long.MAX_VALUE);

  /** A reply is not read until its request is sent, for which this is the least speed allowed. */
  private static final int UPLOAD_BYTES_A_SECOND = 32 << 10;

  /** Java 17 cannot close a client, so there is one for each set of trusted certificates. */
  private static final Map<List<Certificate>, HttpClient> CLIENTS = new ConcurrentHashMap<>();

  private final Endpoint endpoint;

  public ServerClient(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  private HttpClient http() {
    return CLIENTS.computeIfAbsent(endpoint.trusted(), ServerClient::newClient);
  }

  private static HttpClient newClient(List<Certificate> trusted) {
    HttpClient.Builder client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Wire.SILENCE.minus(Wire.HEARTBEAT))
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
   * Makes a call that is safe to repeat, and waits for its reply for as long as the server shows
   * that it is at work. If the connection breaks or falls silent, it is sent once more, since an
   * idle connection may have died unnoticed.
   */
  public ByteCursor call(String path, ByteSink body) throws CallFailure {
    return call(path, body, NO_LIMIT, () -> false);
  }

  /**
   * As {@link #call(String, ByteSink)}.
   *
   * @param limit for all tries together
   * @param persist asked whether to go on sending it after further silences
   */
  public ByteCursor call(String path, ByteSink body, Duration limit, BooleanSupplier persist)
      throws CallFailure {
    if (body.size() > Wire.MAX_REQUEST_BYTES) {
      throw new CallFailure(tooLarge());
    }
    Duration silence = Wire.SILENCE.plusSeconds(body.size() / UPLOAD_BYTES_A_SECOND);
    Stopwatch taken = Stopwatch.createStarted();
    Supplier<Duration> left =
        () -> Comparators.max(limit.minus(taken.elapsed()), Duration.ofMillis(1));
    // Once a try may have been acted on, a later one's refusal does not make the call harmless.
    CallFailure doubt = null;
    for (int breaks = 0; ; ) {
      HttpClient http = http();
      try {
        return send(
            http, request(path, body).timeout(Comparators.min(silence, left.get())).build(), left);
      } catch (CallFailure refusal) {
        if (doubt == null) {
          throw refusal;
        }
        doubt.addSuppressed(refusal);
        throw doubt;
      } catch (IOException e) {
        CallFailure failure = failure(http, e);
        doubt = requireNonNullElse(doubt, failure);
        if (failure.isHarmless()
            || Thread.currentThread().isInterrupted()
            || taken.elapsed().compareTo(limit) >= 0
            || (++breaks > 1 && !(isSilence(e) && persist.getAsBoolean()))) {
          throw doubt;
        }
      }
    }
  }

  private static boolean isSilence(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(HttpTimeoutException.class::isInstance);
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

  private static ByteCursor send(HttpClient http, HttpRequest request, Supplier<Duration> left)
      throws IOException, CallFailure {
    HttpResponse<byte[]> reply;
    try {
      reply = http.send(request, head -> new WholeReply(left.get()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("The thread was interrupted", e);
    }
    int status = reply.statusCode();
    byte[] body = reply.body();
    int signal = status == Wire.LATE ? Bytes.indexOf(body, Wire.SIGNAL) : -1;
    if (signal >= 0 && signal + Short.BYTES < body.length) {
      status = Shorts.fromBytes(body[signal + 1], body[signal + 2]);
      body = Arrays.copyOfRange(body, signal + 1 + Short.BYTES, body.length);
    }
    if (!isAnswer(status, reply.headers())) {
      throw new CallFailure(Problem.of(status, body));
    }
    return new ByteCursor(body, 0);
  }

  static boolean isAnswer(int status, HttpHeaders headers) {
    return status == 200 && headers.allValues("Content-Type").contains(Wire.MEDIA_TYPE);
  }

  /**
   * Makes a call whose reply stays open, and returns at once.
   *
   * @param patience how long it may be silent
   * @param onBytes told whether the bytes that came hold a {@link Wire#SIGNAL}; it must not block
   * @return what fails with a {@link CallFailure} when the reply ends or falls silent, and can be
   *     cancelled to end it
   */
  public CompletableFuture<Void> listen(
      String path, ByteSink body, Duration patience, Consumer<Boolean> onBytes) {
    HttpClient http = http();
    return new OpenReply(patience, onBytes, cause -> failure(http, cause))
        .start(http, request(path, body).build());
  }

  private HttpRequest.Builder request(String path, ByteSink body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(endpoint.resolve(path))
            .header("Content-Type", Wire.MEDIA_TYPE)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body.array(), 0, body.size()));
    String token = endpoint.token();
    return token == null ? request : request.header("Authorization", "Bearer " + token);
  }

  private CallFailure failure(HttpClient http, Throwable cause) {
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
    } else if (isSilence(cause)) {
      // Its idle connections have most likely died too, and each would cost another silence.
      CLIENTS.remove(endpoint.trusted(), http);
      return new CallFailure(
          "The connection to "
              + endpoint
              + " fell silent. Check the network, and that the server is running.",
          false,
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
