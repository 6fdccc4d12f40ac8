package dev.braid.server.command;

import static java.util.Objects.requireNonNull;

import dev.braid.core.Start;
import dev.braid.core.group.GroupInfo;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "groups",
    header = "Lists a stream's consumer groups with their lag and owners, or moves or drops one.",
    customSynopsis = {
      "braid groups [OPTIONS] URL STREAM [list [GROUP]]",
      "       braid groups [OPTIONS] URL STREAM seek GROUP START",
      "       braid groups [OPTIONS] URL STREAM drop GROUP"
    },
    description = "Lag is the age of the oldest change that a group has not finished.",
    footer = {
      "%nExample:",
      "  braid groups jdbc:braid:file:./data orders_cdc seek search-index earliest"
    })
final class GroupsCommand implements Subcommand {
  enum Action {
    LIST,
    SEEK,
    DROP
  }

  @Mixin private final StreamOptions source = new StreamOptions();

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "list (the default), seek or drop.")
  private Action action = Action.LIST;

  @Parameters(
      index = "3",
      arity = "0..1",
      paramLabel = "GROUP",
      description = "A group's name, which is case-sensitive.")
  private @Nullable String group;

  @Parameters(
      index = "4",
      arity = "0..1",
      paramLabel = "START",
      description = "Where to move it: " + Arguments.START + ".")
  private @Nullable Start start;

  @Option(names = "--json", order = 1, description = "Print one JSON object for each group.")
  private boolean json;

  @Override
  public void run(Terminal terminal) throws IOException {
    if ((action != Action.LIST && group == null) || (action == Action.SEEK) != (start != null)) {
      throw ExitCode.USAGE.failure(
          "After URL and STREAM, write 'list [GROUP]', 'seek GROUP START' or 'drop GROUP'.");
    }
    source.use(stream -> run(stream, terminal.out()));
  }

  private void run(ChangeStream stream, StandardOutput out) {
    if (group == null) {
      GroupPrinter.print(stream.groups().toStream().toList(), json, out);
      return;
    }
    ConsumerGroup named = stream.group(group);
    // Seeking would create a mistyped group, which would then hold old changes for weeks.
    if (action == Action.DROP
        ? !requireNonNull(named.drop().block())
        : named.info().block() == null) {
      throw unknownGroup(stream);
    }
    if (start != null) {
      named.seek(start).block();
    }
    if (json || action == Action.LIST) {
      GroupPrinter.print(named.info().flux().toStream().toList(), json, out);
    } else {
      out.line((action == Action.DROP ? "Dropped" : "Moved") + " group " + group + ".");
    }
  }

  private Failure unknownGroup(ChangeStream stream) {
    List<String> known = stream.groups().map(GroupInfo::name).toStream().toList();
    return ExitCode.UNKNOWN_NAME.failure(
        "There is no group "
            + group
            + ". This stream has "
            + (known.isEmpty() ? "none" : String.join(", ", known))
            + ". 'braid tail --group' makes one.");
  }
}
