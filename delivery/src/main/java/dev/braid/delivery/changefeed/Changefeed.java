package dev.braid.delivery.changefeed;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Scope;
import dev.braid.core.Start;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.time.Hlc;
import dev.braid.core.time.Instants;
import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.Outputs;
import dev.braid.delivery.Sink;
import dev.braid.delivery.Site;
import dev.braid.delivery.kafka.publish.Brokers;
import dev.braid.delivery.kafka.publish.Publisher;
import dev.braid.delivery.kafka.publish.TopicNames;
import dev.braid.reactor.ChangeStream;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A changefeed as an {@link Output}: each table's rows go to a Kafka topic of its name, with
 * timestamps and resolved messages if they are asked for. It needs the engine, and one stream with
 * whole transactions.
 *
 * <pre>{@code
 * Changefeed.into("kafka://localhost:9092?topic_prefix=bank.").with(Map.of("updated", "", "resolved", "1s"))
 * }</pre>
 */
public final class Changefeed implements Output {
  private static final Pattern INTO =
      Pattern.compile("kafka://([^/?]*)/?(?:\\?topic_prefix=([^&]*))?", Pattern.CASE_INSENSITIVE);
  private static final String INTO_FORM = "kafka://HOST:PORT, with ?topic_prefix=TEXT if you like";
  private static final Pattern TIMESTAMP = Pattern.compile("(\\d{1,19})(?:\\.(\\d{10}))?");

  private final Options options;
  private final Brokers brokers;
  private final Layout layout;
  private final @Nullable Hlc cursor;
  private final String scan;

  Changefeed(Options options) {
    this.options = options;
    Matcher into = INTO.matcher(options.require("INTO", INTO_FORM).strip());
    if (!into.matches()) {
      throw new BraidException(
          "A changefeed's target is not of the form "
              + INTO_FORM
              + ". Give the settings of Kafka's clients as options, such as \"security.protocol\".");
    }
    brokers = Brokers.of(into.group(1), options);
    String prefix = Objects.requireNonNullElse(into.group(2), "");
    TopicNames.requireLegal("topic_prefix", prefix + "T");
    cursor =
        options
            .read(
                "CURSOR",
                "a timestamp as updated and resolved show it, or an instant",
                Changefeed::cursor)
            .orElse(null);
    var unused = options.choice("FORMAT", "json");
    String asked = options.get("INITIAL_SCAN");
    scan =
        asked == null && cursor != null
            ? "no"
            : "".equals(asked) ? "yes" : options.choice("INITIAL_SCAN", "yes", "no", "only");
    layout =
        new Layout(
            prefix,
            Layout.Envelope.valueOf(
                options.choice("ENVELOPE", "wrapped", "row", "key_only").toUpperCase(Locale.ROOT)),
            options.flag("DIFF"),
            options.flag("UPDATED"),
            "".equals(options.get("RESOLVED"))
                ? Duration.ofSeconds(1)
                : options.duration("RESOLVED").orElse(null),
            scan.equals("only"));
  }

  /** Delivers to {@code kafka://HOST:PORT}, which may end in {@code ?topic_prefix=TEXT}. */
  public static Changefeed into(String target) {
    return (Changefeed) Outputs.of(Options.of(Map.of("DELIVERY", "changefeed", "INTO", target)));
  }

  /**
   * With options as SQL's WITH has them, where one with no value has empty text, and settings of
   * Kafka's clients.
   */
  public Changefeed with(Map<String, String> more) {
    return (Changefeed) Outputs.of(options.with(more));
  }

  private static Hlc cursor(String text) {
    Matcher parts = TIMESTAMP.matcher(text);
    if (!parts.matches()) {
      try {
        return Cursor.before(Instants.parse(text)).timestamp();
      } catch (DateTimeException e) {
        throw new IllegalArgumentException(e);
      }
    }
    long nanos = Long.parseLong(parts.group(1));
    long counter = parts.group(2) == null ? 0 : Long.parseLong(parts.group(2));
    long millis = nanos / 1_000_000;
    long last = Hlc.endOf(millis).value();
    return new Hlc(
        nanos % 1_000_000 != 0 ? last : Math.min(last, Hlc.startOf(millis).value() + counter));
  }

  @Override
  public String target() {
    return brokers + (layout.prefix().isEmpty() ? "" : "?topic_prefix=" + layout.prefix());
  }

  @Override
  public boolean needsTransactions() {
    return true;
  }

  @Override
  public @Nullable Hlc since() {
    return cursor;
  }

  @Override
  public ChangeStream prepare(ChangeStream given) {
    ChangeStream stream = given.include(Scope.values());
    Position now = requireNonNull(stream.from(Start.now()).position().block());
    if (now.parts().size() > 1) {
      throw new BraidException(
          "A changefeed reads one stream. Make one of all its tables, with CREATE CHANGE STREAM.");
    }
    // A start in SQL is the stream's creation, which nobody chose.
    Start chosen = options.isTrusted() ? given.start().orElse(null) : null;
    if (chosen != null) {
      requireAgreement(chosen);
      return stream;
    }
    if (cursor == null) {
      return scan.equals("no") ? stream : stream.from(Start.snapshot());
    }
    if (cursor.compareTo(now.timestamp()) > 0) {
      throw new BraidException(
          "The changefeed's cursor, "
              + cursor.toInstant()
              + ", is still to come. Give one that has passed.");
    }
    return stream.from(
        Start.after(
            now.with(
                0,
                scan.equals("no")
                    ? Progress.from(Cursor.after(cursor))
                    : Progress.snapshot(cursor))));
  }

  private void requireAgreement(Start chosen) {
    boolean scans = chosen instanceof Start.Snapshot;
    if (cursor != null || (options.get("INITIAL_SCAN") != null && scans == scan.equals("no"))) {
      throw new BraidException(
          "The changefeed has two starts: one by --from or from(), and another by its option "
              + (cursor != null ? "cursor" : "initial_scan")
              + ". Leave one out.");
    }
  }

  @Override
  public Sink open(Site site) {
    return new Publisher(
        brokers,
        layout.prefix() + "*",
        false,
        (outlet, start, topics) ->
            new FeedMessages(outlet, start, topics, layout, site.stream(), System::nanoTime));
  }
}
