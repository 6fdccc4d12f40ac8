package dev.braid.server.stream;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.braid.core.bytes.JsonBuffer.piece;

import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Ints;
import dev.braid.core.ChangeEvent;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.event.EventJson;
import dev.braid.core.time.Durations;
import dev.braid.engine.group.Consumption;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** One long-poll: the events after a group's committed lsn. */
final class Poll {
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 10_000;
  private static final int MAX_BYTES = 4 << 20;
  private static final Duration MAX_WAIT = Duration.ofMinutes(5);
  private static final Pattern FROM = Pattern.compile("(\\d{1,18})-(\\p{XDigit}{16})");

  private final Exchange exchange;
  private final ServedStream stream;
  private final Turns turns;
  private final Counter sent;
  private final Map<String, String> parameters;
  private final int limit;
  private final Duration wait;
  private final long committed;

  /** Checks the request, and only then commits its ack. It blocks. */
  Poll(Exchange exchange, ServedStream stream, Turns turns, Counter sent) {
    this.exchange = exchange;
    this.stream = stream;
    this.turns = turns;
    this.sent = sent;
    parameters = exchange.parameters("group", "limit", "wait", "ack", "from");
    String group = parameters.get("group");
    if (group == null) {
      throw Refusal.malformed("A poll needs a group to keep its progress. Add ?group=NAME.");
    }
    limit = limit(parameters.get("limit"));
    wait = waitTime(parameters.get("wait"));
    committed = acknowledge(group, parameters.get("ack"), parameters.get("from"));
  }

  /** A reply's {@code next} says in {@code from} where and in which stream that reply began. */
  private long acknowledge(String group, @Nullable String ack, @Nullable String from) {
    Consumption consumption = stream.consumption();
    if (from == null) {
      return ack == null
          ? consumption.committed(group)
          : consumption.commit(group, stream.seenLsn(ack, "ack"));
    }
    Matcher origin = FROM.matcher(from);
    if (ack == null || !origin.matches()) {
      throw Refusal.malformed("from belongs to the next of a reply. Use that URL as it is.");
    } else if (!origin.group(2).equals(stream.edition())) {
      throw new StreamReplacedException(stream.name(), stream.identity());
    }
    return consumption.commitFrom(
        group, Long.parseLong(origin.group(1)), StreamRoutes.lsn(ack, "ack"));
  }

  private static int limit(@Nullable String text) {
    Integer limit = text == null ? Integer.valueOf(DEFAULT_LIMIT) : Ints.tryParse(text);
    if (limit == null || limit < 1 || limit > MAX_LIMIT) {
      throw Refusal.malformed("limit must be a whole number from 1 to " + MAX_LIMIT + ".");
    }
    return limit;
  }

  private static Duration waitTime(@Nullable String text) {
    try {
      Duration wait = text == null || text.equals("0") ? Duration.ZERO : Durations.parse(text);
      checkArgument(wait.compareTo(MAX_WAIT) <= 0);
      return wait;
    } catch (IllegalArgumentException e) {
      throw Refusal.malformed(
          "wait must be a time such as 500ms or 5s, and at most " + MAX_WAIT.toMinutes() + "m.");
    }
  }

  Mono<Void> answer() {
    Mono<Boolean> answered = answer(!wait.isZero());
    return answered.filter(done -> !done).flatMap(none -> firstEvent().then(answer(false))).then();
  }

  /** Says whether it has replied. The reply is part of the turn, as it is what holds the memory. */
  private Mono<Boolean> answer(boolean onlyWithEvents) {
    return turns.take(
        exchange
            .blocking(() -> new Reply(stream.resume(committed)))
            .flatMap(
                reply ->
                    stream
                        .backlog(reply.start.cursor())
                        .takeUntil(stretch -> reply.fill(stretch.events()))
                        .then(Mono.just(reply)))
            .retryWhen(Retry.indefinitely().filter(ChangesExpiredException.class::isInstance))
            .flatMap(
                reply ->
                    onlyWithEvents && reply.count == 0
                        ? Mono.just(false)
                        : exchange.reply(Exchange.JSON, reply.finish()).thenReturn(true)));
  }

  /**
   * Completes when there is an event or a new gap, when the time is up, or when the server stops.
   */
  private Mono<Void> firstEvent() {
    return exchange
        .blocking(() -> stream.resume(committed).cursor())
        .flatMapMany(stream::follow)
        .next()
        .onErrorComplete(ChangesExpiredException.class)
        .take(wait)
        .takeUntilOther(exchange.closing())
        .then();
  }

  private final class Reply {
    private final ServedStream.Resumption start;
    private final JsonBuffer json = new JsonBuffer();
    private final EventJson events = new EventJson(json);
    private int count;

    /** The lsn whose commit passes all that this reply tells of. */
    private long told;

    Reply(ServedStream.Resumption start) {
      this.start = start;
      told = start.lost() > 0 ? start.oldestLsn() - 1 : committed;
      json.put(piece("{\"events\":["));
    }

    /** Adds events, and says whether the reply is full. */
    boolean fill(List<ChangeEvent> more) {
      for (ChangeEvent event : more) {
        if (count > 0) {
          json.put(',');
        }
        events.write(event);
        told = event.lsn();
        if (++count == limit || json.bytes().size() >= MAX_BYTES) {
          return true;
        }
      }
      return false;
    }

    byte[] finish() {
      sent.increment(count);
      return json.put(piece("],\"evicted_since_last_poll\":"))
          .putNumber(start.lost())
          .put(piece(",\"oldest_available_lsn\":"))
          .putNumber(start.oldestLsn())
          .put(piece(",\"next\":"))
          .put(JsonBuffer.string(next()))
          .put('}')
          .take();
    }

    private String next() {
      StringJoiner url =
          new StringJoiner(
              "&",
              "/v1/streams/"
                  + UrlEscapers.urlPathSegmentEscaper().escape(exchange.name())
                  + "/poll?",
              "&from=" + committed + "-" + stream.edition() + "&ack=" + told);
      parameters.forEach(
          (name, value) -> {
            if (!name.equals("ack") && !name.equals("from")) {
              url.add(name + "=" + UrlEscapers.urlFormParameterEscaper().escape(value));
            }
          });
      return url.toString();
    }
  }
}
