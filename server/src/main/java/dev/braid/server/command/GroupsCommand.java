package dev.braid.server.command;

import static java.util.Objects.requireNonNull;

import dev.braid.core.Start;
import dev.braid.core.group.GroupInfo;
import dev.braid.core.group.GroupInfo.Checkpoint;
import dev.braid.core.lineage.Partition;
import dev.braid.core.time.Instants;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.server.text.LineageDrawing;
import dev.braid.server.text.Printable;
import dev.braid.server.text.TextTable;
import dev.braid.server.text.TextTable.Heading;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JsonGenerator;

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

  private void run(ChangeStream stream, Output out) {
    if (group == null) {
      print(stream.groups().toStream().toList(), out);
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
      print(named.info().flux().toStream().toList(), out);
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

  private void print(List<GroupInfo> groups, Output out) {
    if (json) {
      groups.forEach(info -> out.jsonLine(generator -> write(info, generator)));
    } else if (groups.isEmpty()) {
      out.line("This stream has no groups. 'braid tail --group' makes one.");
    } else {
      printTable(groups, out);
    }
  }

  private static void printTable(List<GroupInfo> groups, Output out) {
    TextTable table =
        new TextTable(
            Stream.of("GROUP", "PARTITION", "OWNER", "CHECKPOINT", "LAG")
                .map(title -> new Heading(title, title.equals("LAG")))
                .toList(),
            out::line);
    Set<String> problems = new LinkedHashSet<>();
    for (GroupInfo info : groups) {
      if (info.partitions().isEmpty()) {
        table.add(List.of(info.name(), "-", "-", "-", "-"));
      }
      for (Checkpoint checkpoint : info.partitions()) {
        table.add(
            List.of(
                info.name(),
                checkpoint.partition().equals(Partition.ALL)
                    ? "all"
                    : LineageDrawing.shortId(checkpoint.partition()),
                Objects.toString(checkpoint.owner(), "-"),
                Instants.format(checkpoint.at()),
                Printable.duration(checkpoint.lag())));
        if (checkpoint.problem() != null) {
          problems.add(Printable.escape(info.name() + ": " + checkpoint.problem()));
        }
      }
    }
    table.flush();
    problems.forEach(out::line);
  }

  private static void write(GroupInfo info, JsonGenerator out) {
    out.writeStartObject();
    out.writeStringProperty("group", info.name());
    out.writeNumberProperty("lag_ms", info.lag().toMillis());
    out.writeArrayPropertyStart("members");
    info.members().forEach(out::writeString);
    out.writeEndArray();
    out.writeArrayPropertyStart("partitions");
    for (Checkpoint checkpoint : info.partitions()) {
      out.writeStartObject();
      out.writeStringProperty("partition", checkpoint.partition());
      out.writeStringProperty("owner", checkpoint.owner());
      out.writeStringProperty("checkpoint", Instants.format(checkpoint.at()));
      out.writeNumberProperty("lag_ms", checkpoint.lag().toMillis());
      out.writeStringProperty("problem", checkpoint.problem());
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeEndObject();
  }
}
