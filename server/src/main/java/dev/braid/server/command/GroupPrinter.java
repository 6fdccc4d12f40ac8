package dev.braid.server.command;

import dev.braid.core.group.GroupInfo;
import dev.braid.core.group.GroupInfo.Checkpoint;
import dev.braid.core.lineage.Partition;
import dev.braid.core.time.Instants;
import dev.braid.server.text.LineageDrawing;
import dev.braid.server.text.Printable;
import dev.braid.server.text.TextTable;
import dev.braid.server.text.TextTable.Heading;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** Prints groups with their checkpoints, as a table or as JSON. */
final class GroupPrinter {
  private GroupPrinter() {}

  static void print(List<GroupInfo> groups, boolean json, StandardOutput out) {
    if (json) {
      groups.forEach(info -> out.jsonLine(generator -> write(info, generator)));
    } else if (groups.isEmpty()) {
      out.line("This stream has no groups. 'braid tail --group' makes one.");
    } else {
      printTable(groups, out);
    }
  }

  private static void printTable(List<GroupInfo> groups, StandardOutput out) {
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
