package dev.braid.core.wire;

import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/** Collects a reply's body. The client's own time limit ends with the head, so this has its own. */
final class WholeReply implements BodySubscriber<byte[]> {
  private final BodySubscriber<byte[]> bytes = BodySubscribers.ofByteArray();
  private final CompletableFuture<byte[]> body = bytes.getBody().toCompletableFuture().copy();
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
  private final Silence silence = new Silence(Wire.SILENCE, body, body::completeExceptionally);

  WholeReply(Duration limit) {
    var unused =
        body.orTimeout(limit.toNanos(), TimeUnit.NANOSECONDS)
            .whenComplete(
                (whole, failure) -> {
                  if (failure != null) {
                    var unusedCancel = subscription.thenAccept(Flow.Subscription::cancel);
                  }
                });
  }

  @Override
  public CompletionStage<byte[]> getBody() {
    return body;
  }

  @Override
  public void onSubscribe(Flow.Subscription next) {
    subscription.complete(next);
    bytes.onSubscribe(next);
    silence.watch();
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    silence.heard();
    bytes.onNext(buffers);
  }

  @Override
  public void onError(Throwable failure) {
    bytes.onError(failure);
  }

  @Override
  public void onComplete() {
    bytes.onComplete();
  }
}
