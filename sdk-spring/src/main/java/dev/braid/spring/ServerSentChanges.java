package dev.braid.spring;

import com.google.common.collect.Lists;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.event.EventJson;
import dev.braid.core.schema.TableName;
import dev.braid.reactor.ChangeStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.http.codec.ServerSentEvent;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;
import reactor.core.publisher.Sinks;

/**
 * Turns a stream into a response of server-sent events that resumes from {@code Last-Event-ID}.
 *
 * <p>Each change is an event named {@code change}, whose id is the position after it. Messages with
 * only an id mark the start and keep an idle client's position fresh. If changes have expired or
 * the stream was replaced, an event named {@code gap} says so and ends the response.
 */
public final class ServerSentChanges implements ApplicationListener<ContextClosedEvent> {

  private final ApplicationContext context;
  private final Duration heartbeat;
  private final Sinks.Empty<Void> closing = Sinks.empty();

  ServerSentChanges(ApplicationContext context, Duration heartbeat) {
    this.context = context;
    this.heartbeat = heartbeat;
  }

  /** Sends each change as the JSON of {@link EventJson}. */
  public Flux<ServerSentEvent<Object>> of(ChangeStream stream, @Nullable String lastEventId) {
    return of(stream, lastEventId, ServerSentChanges::json);
  }

  /**
   * Sends what a function makes of each change.
   *
   * @param lastEventId the request's header; with none, the stream begins at its own start
   * @param data gives a text, an object for the application's JSON codec, or null to leave a change
   *     out. It may be called on an event loop, so it must not block.
   */
  public Flux<ServerSentEvent<Object>> of(
      ChangeStream stream,
      @Nullable String lastEventId,
      Function<? super ChangeEvent, ? extends @Nullable Object> data) {
    return stream
        .position()
        .map(own -> lastEventId == null || lastEventId.isBlank() ? own : resume(lastEventId, own))
        .flatMapMany(
            start ->
                stream
                    .from(Start.after(start))
                    .batches()
                    .concatMapIterable(batch -> messages(batch, data), 1)
                    .onErrorResume(ChangesExpiredException.class, ServerSentChanges::gap)
                    .onErrorResume(StreamReplacedException.class, ServerSentChanges::gap)
                    // Without it, a client that drops before its first change would start later.
                    .startWith(List.of(mark(start)))
                    .transform(this::withHeartbeats))
        .takeUntilOther(closing.asMono());
  }

  private static Position resume(String id, Position own) {
    Position position;
    try {
      position = Position.parse(id);
    } catch (BraidException e) {
      throw new BadEventId();
    }
    if (!streams(position).equals(streams(own))) {
      throw new BadEventId();
    }
    return position;
  }

  private static List<TableName> streams(Position position) {
    return Lists.transform(position.parts(), Position.Part::stream);
  }

  private static List<ServerSentEvent<Object>> messages(
      ChangeBatch batch, Function<? super ChangeEvent, ? extends @Nullable Object> data) {
    List<ServerSentEvent<Object>> messages = new ArrayList<>();
    Object value = null;
    for (int i = 0; i < batch.size(); i++) {
      value = data.apply(batch.events().get(i));
      if (value != null) {
        messages.add(
            ServerSentEvent.builder(value)
                .event("change")
                .id(batch.positions().apply(i).toString())
                .build());
      }
    }
    if (value == null) {
      messages.add(mark(batch.position()));
    }
    return messages;
  }

  private static ServerSentEvent<Object> mark(Position position) {
    return ServerSentEvent.builder().id(position.toString()).build();
  }

  private static Mono<ServerSentEvent<Object>> gap(BraidException cause) {
    return Mono.just(ServerSentEvent.builder().event("gap").data(cause.getMessage()).build());
  }

  /** The messages are merged as signals, so that their end comes after them and ends the beats. */
  private Flux<ServerSentEvent<Object>> withHeartbeats(Flux<ServerSentEvent<Object>> messages) {
    ServerSentEvent<Object> beat = ServerSentEvent.builder().comment("heartbeat").build();
    return messages
        .materialize()
        .mergeWith(Flux.interval(heartbeat).onBackpressureDrop().map(tick -> Signal.next(beat)))
        .dematerialize();
  }

  private static String json(ChangeEvent event) {
    JsonBuffer out = new JsonBuffer();
    new EventJson(out).write(event);
    return out.takeText();
  }

  /** Ends the open responses, for which a graceful shutdown would otherwise wait. */
  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    if (event.getApplicationContext().equals(context)) {
      var unused = closing.tryEmitEmpty();
    }
  }
}
