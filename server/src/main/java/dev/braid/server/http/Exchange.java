package dev.braid.server.http;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import dev.braid.core.wire.ServerClient;
import dev.braid.core.wire.Wire;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.netty.FutureMono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** One request that the guard has admitted, and its reply. */
public final class Exchange {
  public static final String JSON = "application/json";

  /** What the requests of one listener share. */
  record Shared(Scheduler threads, AtomicLong freeBodyBytes, Mono<Void> closing) {}

  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Channel channel;
  private final Shared shared;
  private final Access access;
  private final String name;
  private final Map<String, List<String>> query;
  private final AtomicLong bodyBytes = new AtomicLong();

  Exchange(
      HttpServerRequest request,
      HttpServerResponse response,
      Shared shared,
      Access access,
      String rawName) {
    this.request = request;
    this.response = response;
    this.channel = channelOf(request);
    this.shared = shared;
    this.access = access;
    try {
      this.name = new QueryStringDecoder(rawName).path();
      this.query = new QueryStringDecoder(request.uri()).parameters();
    } catch (IllegalArgumentException e) {
      throw Refusal.malformed("The URL has a stray %. Write it as %25.");
    }
  }

  static Channel channelOf(HttpServerRequest request) {
    AtomicReference<Channel> channel = new AtomicReference<>();
    request.withConnection(connection -> channel.set(connection.channel()));
    return requireNonNull(channel.get());
  }

  public Access access() {
    return access;
  }

  /** Refuses a read-only token something, such as "drop a group". */
  public void requireWrite(String what) {
    if (access != Access.WRITE) {
      throw new Refusal(
          403,
          "read-only",
          "The token is read-only, and may not " + what + ". Use the server's full token.");
    }
  }

  /** The segment that stands for {@code {name}}. */
  public String name() {
    return name;
  }

  public @Nullable String header(String header) {
    return request.requestHeaders().get(header);
  }

  /** Adds a header to the reply. */
  public Exchange withHeader(String header, String value) {
    response.header(header, value);
    return this;
  }

  /** The query's parameters. One that is misspelt or repeated is refused, not ignored. */
  public Map<String, String> parameters(String... known) {
    if (!List.of(known).containsAll(query.keySet())
        || query.values().stream().anyMatch(values -> values.size() > 1)) {
      throw Refusal.malformed(
          "The URL has a parameter that is unknown or repeated. This route takes "
              + String.join(", ", known)
              + ".");
    }
    return Maps.transformValues(query, values -> values.get(0));
  }

  /** Threads that may block. Cancelling never interrupts them, as they may be in a commit. */
  public Scheduler threads() {
    return shared.threads;
  }

  /** Does work that may block. */
  public <T> Mono<T> blocking(Callable<T> work) {
    return attempt(work).subscribeOn(shared.threads);
  }

  /**
   * Does work on the thread that subscribes. Reactor passes on no error of the JVM's, which would
   * leave the client waiting, so those become failures that it does pass on.
   */
  public static <T> Mono<T> attempt(Callable<T> work) {
    return Mono.fromCallable(
            () -> {
              try {
                return work.call();
              } catch (OutOfMemoryError e) {
                throw new Refusal(
                    500,
                    "out-of-memory",
                    "The server's heap is too small for the request. Send fewer rows at a time, or raise -Xmx in JAVA_OPTS.");
              } catch (VirtualMachineError | LinkageError e) {
                throw new Refusal(Refusal.explain(e));
              }
            })
        // An operator that saw the callable would run it before anyone could cancel.
        .hide();
  }

  /** Completes when the server begins to stop. A reply that would wait must end then. */
  public Mono<Void> closing() {
    return shared.closing;
  }

  /**
   * The body, on a thread that may block. No web page can send these types without asking first.
   */
  public Mono<byte[]> body(String mediaType) {
    String given = request.requestHeaders().get("Content-Type", "").replaceFirst("\\s*;.*", "");
    if (!Ascii.equalsIgnoreCase(given, mediaType)) {
      throw new Refusal(
          415,
          "content-type",
          given.startsWith(Wire.MEDIA_FAMILY) && mediaType.equals(Wire.MEDIA_TYPE)
              ? "This server speaks "
                  + mediaType
                  + ", and the client another version. Upgrade the older of the two."
              : "The body must be sent with 'Content-Type: " + mediaType + "'.");
    }
    String length = header("Content-Length");
    if (length != null && Long.parseLong(length) > Wire.MAX_REQUEST_BYTES) {
      throw new Refusal(ServerClient.tooLarge());
    }
    return request
        .receive()
        .asByteArray()
        .doOnNext(part -> reserve(part.length))
        .collectList()
        .publishOn(shared.threads)
        .map(parts -> Bytes.concat(parts.toArray(byte[][]::new)));
  }

  private void reserve(int bytes) {
    long free = shared.freeBodyBytes.addAndGet(-bytes);
    if (bodyBytes.addAndGet(bytes) > Wire.MAX_REQUEST_BYTES) {
      throw new Refusal(ServerClient.tooLarge());
    } else if (free < 0) {
      throw Refusal.unavailable(
          "The server is holding as many request bodies as its heap allows. Try again.");
    }
  }

  void release() {
    shared.freeBodyBytes.addAndGet(bodyBytes.getAndSet(0));
  }

  public Mono<Void> reply(String mediaType, byte[] body) {
    return reply(mediaType, body, body.length);
  }

  public Mono<Void> reply(String mediaType, byte[] body, int length) {
    return response
        .header("Content-Type", mediaType)
        .send(Mono.just(Unpooled.wrappedBuffer(body, 0, length)))
        .then();
  }

  /** Sends the headers of a reply whose body is given by {@link #write}. */
  public Mono<Void> begin(String mediaType) {
    return Mono.defer(
        () -> {
          release();
          return sendHead(200, mediaType);
        });
  }

  /** As {@link #begin}, while the request's body is still in use. */
  public Mono<Void> sendHead(int status, String mediaType) {
    // Reactor Netty would send chunks even in HTTP/1.0, which has none and which proxies speak.
    if (request.version().equals(HttpVersion.HTTP_1_0)) {
      response.chunkedTransfer(false).keepAlive(false);
    }
    return response.status(status).header("Content-Type", mediaType).sendHeaders().then();
  }

  /** Completes when the socket has taken the bytes, so a slow client holds just one piece. */
  public Mono<Void> write(byte[] piece) {
    // Reactor Netty's own send would take over a hundred pieces ahead of the socket.
    return FutureMono.deferFuture(() -> channel.writeAndFlush(Unpooled.wrappedBuffer(piece)));
  }
}
