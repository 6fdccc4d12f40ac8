package dev.braid.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.braid.core.BraidException;
import dev.braid.core.Start;
import dev.braid.core.group.GroupInfo;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.Options;
import dev.braid.delivery.Outputs;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
  /** The options that the environment may give, each as BRAID_ and its name. */
  private static final List<String> SECRETS = List.of("SECRET", "PASSWORD", "sasl.jaas.config");

  @Mixin private final StreamOptions source = new StreamOptions();

  @Option(
      names = "--to",
      required = true,
      paramLabel = "TARGET",
      order = 1,
      description = Outputs.TARGETS + ".")
  private String target = "";

  @Option(
      names = {"-o", "--option"},
      paramLabel = "NAME=VALUE",
      order = 2,
      description =
          "An option of the output, as in SQL's WITH. May be repeated. Other users can see a command line, so give secrets in a file, or as BRAID_SECRET, BRAID_PASSWORD or BRAID_SASL_JAAS_CONFIG.")
  private List<String> given = new ArrayList<>();

  @Option(
      names = "--options-file",
      paramLabel = "FILE",
      order = 3,
      description = "More options, one NAME=VALUE on each line.")
  private @Nullable Path file;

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
    dev.braid.delivery.Output output;
    try {
      options = withEnvironment(Outputs.optionsOf(target, options()));
      newSecret = Outputs.newSecret(options);
      output = Outputs.of(newSecret == null ? options : options.with("SECRET", newSecret));
    } catch (BraidException e) {
      throw ExitCode.USAGE.failure(String.valueOf(e.getMessage()));
    }
    // Two targets must not share a group by default, or each would miss what the other was sent.
    String name =
        group != null
            ? group
            : "relay-"
                + Hashing.sha256()
                    .hashString(target + " " + output.target(), UTF_8)
                    .toString()
                    .substring(0, 8);
    source.use(
        all -> {
          ChangeStream started = from == null ? all : all.from(from);
          if (from != null) {
            StreamOptions.noteIfStored(all.group(name), name, terminal);
          }
          if (group == null) {
            noteIfNew(all, name, terminal);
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

  /** A target that differs only by a token looks the same in the output. */
  private static void noteIfNew(ChangeStream stream, String name, Terminal terminal) {
    List<String> relays =
        requireNonNull(
            stream
                .groups()
                .map(GroupInfo::name)
                .filter(known -> known.startsWith("relay-"))
                .collectList()
                .block());
    if (!relays.isEmpty() && !relays.contains(name)) {
      terminal.say(
          "This target is new, so it starts anew. To go on where another stopped, as after a change of its token, give --group "
              + String.join(" or ", relays)
              + ".");
    }
  }

  /** The command line overrules the file. */
  private Map<String, String> options() {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (file != null) {
      options.putAll(parse(lines(file)));
    }
    options.putAll(parse(given.stream()));
    return options;
  }

  private static Stream<String> lines(Path file) {
    try {
      return Files.readString(file)
          .replaceFirst("^\\uFEFF", "")
          .lines()
          .map(String::strip)
          .filter(line -> !line.isEmpty() && !line.startsWith("#"));
    } catch (IOException e) {
      throw ExitCode.FAILED.failure(
          "The file " + file + " cannot be read. Check its path and rights, and that it is UTF-8.");
    }
  }

  private static Map<String, String> parse(Stream<String> pairs) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    pairs.forEach(
        pair -> {
          String[] parts = pair.split("=", 2);
          // What is no name may be a secret that has lost its name, and so is not shown.
          if (!parts[0].strip().matches("(?!whsec_)[A-Za-z][\\w.-]*")) {
            throw ExitCode.USAGE.failure(
                "An option does not begin with its name. Write NAME=VALUE.");
          } else if (options.put(
                  parts[0].strip(), parts.length == 1 ? "" : unquoted(parts[1].strip()))
              != null) {
            throw ExitCode.USAGE.failure(
                "The option " + parts[0].strip() + " is given twice. Remove one.");
          }
        });
    return options;
  }

  /** A value may be in quotes, as in SQL or in a file for a shell. */
  private static String unquoted(String value) {
    Matcher quoted = Pattern.compile("(['\"])(.*)\\1").matcher(value);
    return quoted.matches()
        ? quoted.group(2).replace(quoted.group(1).repeat(2), quoted.group(1))
        : value;
  }

  private static Options withEnvironment(Options given) {
    Options options = given;
    for (String name : SECRETS) {
      String value = System.getenv("BRAID_" + name.toUpperCase(Locale.ROOT).replace('.', '_'));
      if (value != null && given.get(name) == null && Outputs.takes(given, name)) {
        options = options.with(name, value);
      }
    }
    return options;
  }
}
