package dev.braid.reactor;

import dev.braid.core.reader.Observer;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;

/** A cold Flux on which each subscriber has an {@link Observer} of its own. */
final class StreamFlux<T> extends Flux<T> {
  private final Client client;
  private final Selection selection;
  private final View<T> view;

  StreamFlux(Client client, Selection selection, View<T> view) {
    this.client = client;
    this.selection = selection;
    this.view = view;
  }

  @Override
  public void subscribe(CoreSubscriber<? super T> subscriber) {
    new StreamSubscription<>(client, selection, view, subscriber).start();
  }
}
