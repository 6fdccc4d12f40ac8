package dev.braid.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.braid.core.BraidException;
import dev.braid.core.Start;
import dev.braid.core.group.GroupInfo;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.Outputs;
import dev.braid.delivery.webhook.Webhook;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reactor.core.publisher.Mono;

@Command(
    name = "relay",
    header = "Delivers a stream's changes to a webhook, Kafka or a binlog.",
    description =
        "It goes on where it last stopped, and a second relay with the same group stands by. Ctrl-C finishes what is being sent.",
    footer = {
      "%nExample:",
      "  braid relay jdbc:braid:file:./data orders_cdc --to https://hooks.example.com/orders"
    })
final class RelayCommand implements Subcommand {
  private static final Pattern MADE_UP = Pattern.compile("relay-[a-z]+-\\p{XDigit}{8}");

  @Mixin private final StreamOptions source = new StreamOptions();
  @Mixin private final TargetOptions target = new TargetOptions();

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      order = 4,
      description = "The name under which progress is stored. Default: one made from the target.")
  private @Nullable String group;

  @Option(
      names = "--from",
      paramLabel = "START",
      order = 5,
      description = "Where a new group begins: " + Arguments.START + ". Default: earliest.")
  private @Nullable Start from;

  @Option(
      names = "--until-now",
      order = 6,
      description = "Stop after the changes that have been made so far.")
  private boolean untilNow;

  @Override
  public void run(Terminal terminal) throws IOException {
    Options options;
    String newSecret;
    Output output;
    try {
      options = target.options();
      newSecret = Outputs.newSecret(options);
      output = Outputs.of(newSecret == null ? options : options.with("SECRET", newSecret));
    } catch (BraidException e) {
      throw ExitCode.USAGE.failure(String.valueOf(e.getMessage()));
    }
    String prefix = "relay-" + Outputs.kindName(options) + "-";
    if (group != null && MADE_UP.matcher(group).matches() && !group.startsWith(prefix)) {
      throw ExitCode.USAGE.failure(
          "The group "
              + group
              + " belongs to another kind of output, which would miss what this one is sent. Name another.");
    }
    // Two targets must not share a group by default, or each would miss what the other was sent.
    String name =
        group != null
            ? group
            : prefix
                + Hashing.sha256()
                    .hashString(target.text() + " " + output.target(), UTF_8)
                    .toString()
                    .substring(0, 8);
    source.use(
        all -> {
          ChangeStream started = from == null ? all : all.from(from);
          if (from != null) {
            StreamOptions.noteIfStored(all.group(name), name, terminal);
          }
          if (group == null && output instanceof Webhook) {
            noteIfNew(all, prefix, name, terminal);
          }
          if (newSecret != null) {
            terminal.say(
                "No SECRET was given, so this run signs with "
                    + newSecret
                    + " . Set BRAID_SECRET to keep it.");
          }
          Mono<Void> interrupted = Mono.fromFuture(terminal.interrupt().watch());
          Delivery delivery = Delivery.start(untilNow ? started.untilNow() : started, name, output);
          try {
            terminal.announce("Delivering to " + output.target() + " as group " + name + ".");
            delivery.terminated().or(interrupted).block();
          } finally {
            delivery.stop(Interrupt.GRACE.dividedBy(2));
          }
        });
  }

  /** A URL that differs only by a token looks the same in the output. */
  private static void noteIfNew(
      ChangeStream stream, String prefix, String name, Terminal terminal) {
    List<String> relays =
        requireNonNull(
            stream
                .groups()
                .map(GroupInfo::name)
                .filter(known -> known.startsWith(prefix))
                .collectList()
                .block());
    if (!relays.isEmpty() && !relays.contains(name)) {
      terminal.say(
          "This target is new, so it starts anew. If it replaces another, as after a change of its token, give --group "
              + String.join(" or ", relays)
              + ".");
    }
  }
}
