package dev.braid.server.http;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.braid.core.BraidException;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.ssl.SslContext;
import io.netty.util.AttributeKey;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.ChannelBindException;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** A socket that answers some routes. */
public final class Listener implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(4);

  /** This many connections past the limit are told why they are refused. Others are just closed. */
  private static final int TOLD = 64;

  private static final AttributeKey<Boolean> SURPLUS = AttributeKey.valueOf("braid.surplus");

  private final Binding binding;
  private final Limits limits;
  private final AtomicInteger connections = new AtomicInteger();

  /** It stays closed, and so also ends a connection that was accepted but not yet set up. */
  private final ChannelGroup channels = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE, true);

  private final Sinks.Empty<Void> closing = Sinks.empty();

  /** A connection has one request at a time, so their limit bounds these too. */
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("braid-request-%d").setDaemon(true).build());

  private final Router router;
  private final DisposableServer server;

  /**
   * Starts to listen.
   *
   * @throws BraidException if the address or the certificate cannot be used
   */
  public Listener(Binding binding, Limits limits, List<Route> routes) {
    this.binding = binding;
    this.limits = limits;
    this.router =
        new Router(
            routes,
            new Guard(binding.tokens()),
            new Exchange.Shared(
                Schedulers.fromExecutor(threads),
                new AtomicLong(limits.bodyBytes()),
                closing.asMono()));
    HttpServer http =
        HttpServer.create()
            .bindAddress(() -> new InetSocketAddress(binding.address(), binding.port()))
            .channelGroup(channels)
            .idleTimeout(limits.stall().multipliedBy(3))
            .readTimeout(limits.stall())
            .doOnChannelInit((observer, channel, remote) -> accept(channel))
            .handle(this::handle);
    Tls tls = binding.tls();
    if (tls != null) {
      SslContext context = tls.context();
      http = http.secure(spec -> spec.sslContext(context));
    }
    try {
      server = http.bindNow();
    } catch (ChannelBindException e) {
      throw new BraidException(
          "Cannot listen on "
              + address(binding.port())
              + (binding.address().isLoopbackAddress() || binding.address().isAnyLocalAddress()
                  ? ": the port is in use, or needs more rights. Choose another with --port."
                  : ". The port may be in use, or the address not this machine's. Choose another with --port or --host."),
          e);
    }
  }

  private void accept(Channel channel) {
    int open = connections.incrementAndGet();
    var unusedCount = channel.closeFuture().addListener(closed -> connections.decrementAndGet());
    channel.attr(SURPLUS).set(open > limits.connections());
    channel.pipeline().addFirst(new StallGuard(limits.stall()));
    if (open > limits.connections() + TOLD) {
      var unusedClose = channel.close();
    }
  }

  private Mono<Void> handle(HttpServerRequest request, HttpServerResponse response) {
    return Exchange.channelOf(request).attr(SURPLUS).get()
        ? Router.fail(
            response.keepAlive(false),
            Refusal.unavailable(
                "The server has "
                    + limits.connections()
                    + " open connections, which is its limit. Close some, and try again."))
        : router.handle(request, response);
  }

  public int port() {
    return server.port();
  }

  public String url() {
    return (binding.tls() == null ? "http://" : "https://") + address(port());
  }

  private String address(int port) {
    return InetAddresses.toUriString(binding.address()) + ":" + port;
  }

  public int connections() {
    return connections.get();
  }

  /** Stops accepting, ends the replies that wait, and gives the other requests time to finish. */
  @Override
  public void close() {
    closing.emitEmpty(Sinks.EmitFailureHandler.FAIL_FAST);
    try {
      server.disposeNow(GRACE);
    } catch (IllegalStateException e) {
      // The requests that took too long lose their connections next.
    }
    var unusedOpen = channels.close().awaitUninterruptibly();
    var unusedIdle = MoreExecutors.shutdownAndAwaitTermination(threads, GRACE);
  }
}
