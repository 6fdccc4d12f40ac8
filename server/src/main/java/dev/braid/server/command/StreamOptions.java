package dev.braid.server.command;

import dev.braid.core.schema.TableName;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import java.io.IOException;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The stream that a command works on. */
final class StreamOptions {
  @Mixin private final SourceOptions source = new SourceOptions();

  @Parameters(
      index = "1",
      paramLabel = "STREAM",
      description = "A change stream or CDC object, named as in SQL.")
  private String name = "";

  /** Tells a user who gave --from that it does not count. */
  static void noteIfStored(ConsumerGroup group, String name, Terminal terminal) {
    if (group.info().block() != null) {
      terminal.say(
          "Group "
              + name
              + " exists, so it goes on from its checkpoints and not from --from. 'braid groups URL STREAM seek' moves it.");
    }
  }

  /** Connects, lends the stream to an action, and closes the connection. */
  void use(Consumer<ChangeStream> action) throws IOException {
    // A name that is not one is refused before a slow connection is made.
    var unused = TableName.parseStream(name);
    try (Braid braid = source.connect()) {
      action.accept(braid.stream(name));
    }
  }
}
