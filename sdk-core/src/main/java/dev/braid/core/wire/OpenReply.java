package dev.braid.core.wire;

import java.io.EOFException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;

/** A reply that stays open, followed with no thread of its own. */
final class OpenReply implements Flow.Subscriber<List<ByteBuffer>> {

  private final Consumer<Boolean> onBytes;
  private final Function<Throwable, CallFailure> failures;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Silence silence;

  OpenReply(
      Duration patience, Consumer<Boolean> onBytes, Function<Throwable, CallFailure> failures) {
    this.silence = new Silence(patience, ended, this::onError);
    this.onBytes = onBytes;
    this.failures = failures;
  }

  CompletableFuture<Void> start(HttpClient http, HttpRequest request) {
    CompletableFuture<HttpResponse<byte[]>> exchange =
        http.sendAsync(
            request,
            head ->
                ServerClient.isAnswer(head.statusCode(), head.headers())
                    ? BodySubscribers.fromSubscriber(this, self -> new byte[0])
                    : BodySubscribers.ofByteArray());
    var unusedReply =
        exchange.whenComplete(
            (reply, failure) -> {
              if (failure != null) {
                onError(failure);
              } else if (ServerClient.isAnswer(reply.statusCode(), reply.headers())) {
                onComplete();
              } else {
                ended.completeExceptionally(
                    new CallFailure(Problem.of(reply.statusCode(), reply.body())));
              }
            });
    var unusedEnd = ended.whenComplete((nothing, failure) -> exchange.cancel(true));
    silence.watch();
    return ended;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    subscription.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    boolean signalled = false;
    for (ByteBuffer buffer : buffers) {
      while (buffer.hasRemaining()) {
        signalled |= buffer.get() == Wire.SIGNAL;
      }
    }
    silence.heard();
    onBytes.accept(signalled);
  }

  @Override
  public void onError(Throwable failure) {
    ended.completeExceptionally(failures.apply(failure));
  }

  @Override
  public void onComplete() {
    onError(new EOFException("The server ended the reply."));
  }
}
