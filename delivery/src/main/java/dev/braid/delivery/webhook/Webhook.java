package dev.braid.delivery.webhook;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.Sink;
import dev.braid.delivery.Site;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;

/**
 * Posts changes to a URL as {@code {"events": [...]}}, one request at a time. A request is repeated
 * with the same id and body until it is accepted, also by the next process. It is immutable: each
 * setting gives a new one.
 */
public final class Webhook implements Output {
  /** Under 100 kB, the smallest default limit among common servers. */
  private static final int BODY_BYTES = 96_000;

  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private final Options options;
  private final Address address;
  private final Signer signer;
  private final int retries;
  private final Duration timeout;
  private final int maxBodyBytes;

  Webhook(Options options) {
    this.options = options;
    address = Address.parse(options.require("URL", Address.FORM));
    options.require("SECRET", Signer.FORM);
    signer = options.read("SECRET", Signer.FORM, Signer::new).orElseThrow();
    retries = options.number("RETRY", 0, 1000).orElse(DEFAULT_RETRIES);
    timeout = options.duration("TIMEOUT").orElse(TIMEOUT);
    maxBodyBytes = options.number("MAX_BODY_BYTES", 1, 4 << 20).orElse(BODY_BYTES);
  }

  /**
   * A webhook whose requests are signed with a secret.
   *
   * @throws BraidException if either is wrong, or the URL's host is a link-local address
   */
  public static Webhook to(String url, String secret) {
    return new Webhook(Options.of(Map.of("URL", url, "SECRET", secret)));
  }

  /** A random secret in the form that the Standard Webhooks libraries take. */
  public static String newSecret() {
    return Signer.newSecret(new SecureRandom());
  }

  /** How long a request may take, from connecting to its answer; 15 seconds by default. */
  public Webhook timeout(Duration time) {
    return new Webhook(options.with("TIMEOUT", time.toMillis() + "ms"));
  }

  /**
   * How often a failure is retried before the circuit opens; 5 by default. Nothing is ever given up
   * on.
   */
  public Webhook retry(int times) {
    return new Webhook(options.with("RETRY", Integer.toString(times)));
  }

  /** The largest body; 96,000 bytes by default. An event that is larger goes alone. */
  public Webhook maxBodyBytes(int bytes) {
    return new Webhook(options.with("MAX_BODY_BYTES", Integer.toString(bytes)));
  }

  @Override
  public String target() {
    return address.toString();
  }

  @Override
  public int retries() {
    return retries;
  }

  @Override
  public Sink open(Site site) {
    boolean repeatable = requireNonNull(site.stream().hasTransactions().block());
    return new WebhookSink(
        site.stream(),
        new Receiver(address, signer, timeout, Clock.systemUTC()),
        maxBodyBytes,
        repeatable,
        new SecureRandom());
  }

  @Override
  public String toString() {
    return "the webhook " + address;
  }
}
