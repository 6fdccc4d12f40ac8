package dev.braid.server.command;

import static java.util.Objects.requireNonNull;

import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.time.Instants;
import dev.braid.server.text.LineageDrawing;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;

@Command(
    name = "lineage",
    header = "Draws a stream's partitions, with their splits and merges.",
    description =
        "The oldest step comes first. Parents stand on the left and children on the right.",
    footer = {"%nExample:", "  braid lineage jdbc:braid:file:./data orders_cdc"})
final class LineageCommand implements Subcommand {
  @Mixin private final StreamOptions source = new StreamOptions();

  @Option(
      names = "--json",
      order = 1,
      description = "Print one JSON object for each partition, parents first.")
  private boolean json;

  @Override
  public void run(Terminal terminal) throws IOException {
    source.use(
        stream -> {
          Topology topology = requireNonNull(stream.topology().blockFirst());
          if (json) {
            topology
                .partitions()
                .forEach(
                    partition -> terminal.out().jsonLine(out -> write(partition, topology, out)));
          } else {
            LineageDrawing.draw(topology, terminal.out()::line);
          }
        });
  }

  private static void write(Partition partition, Topology topology, JsonGenerator out) {
    out.writeStartObject();
    out.writeStringProperty("id", partition.id());
    out.writeArrayPropertyStart("parents");
    partition.parents().forEach(out::writeString);
    out.writeEndArray();
    out.writeArrayPropertyStart("children");
    topology.children(partition.id()).stream()
        .map(Partition::id)
        .sorted()
        .forEach(out::writeString);
    out.writeEndArray();
    out.writeStringProperty("start", Instants.format(partition.start()));
    out.writeStringProperty(
        "end", partition.end() == null ? null : Instants.format(partition.end()));
    out.writeStringProperty("start_key", partition.startKey());
    out.writeStringProperty("end_key", partition.endKey());
    out.writeEndObject();
  }
}
