package dev.braid.server.command;

import static java.util.Objects.requireNonNull;

import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Start;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.event.EventJson;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.Worker;
import dev.braid.server.text.EventLine;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reactor.core.publisher.Mono;

@Command(
    name = "tail",
    header = "Prints a stream's changes, and follows it.",
    description =
        "Each row's changes come in commit order, across splits and merges. Ctrl-C stops.",
    footer = {"%nExample:", "  braid tail jdbc:braid:file:./data orders_cdc --until-now --json"})
final class TailCommand implements Subcommand {
  /** A pager may hold the output for days, and a handler that timed out would print twice. */
  private static final Duration WRITE_TIMEOUT = Duration.ofDays(365);

  @Mixin private final StreamOptions source = new StreamOptions();

  @Option(
      names = "--from",
      paramLabel = "START",
      order = 1,
      description = "Where to begin: " + Arguments.START + ". Default: earliest.")
  private @Nullable Start from;

  @Option(
      names = "--until-now",
      order = 2,
      description = "Stop after the changes that have been made so far.")
  private boolean untilNow;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      order = 3,
      description = "Store progress under this name, and go on from it next time.")
  private @Nullable String group;

  @Option(
      names = "--print-position",
      order = 4,
      description = "On stopping, print the position reached to standard error, for --from.")
  private boolean printPosition;

  @Option(names = "--json", order = 5, description = "Print one JSON object for each event.")
  private boolean json;

  @Override
  public void run(Terminal terminal) throws IOException {
    if (group != null && printPosition) {
      throw ExitCode.USAGE.failure(
          "A group keeps its own position. Leave out --print-position or --group.");
    }
    source.use(
        all -> {
          ChangeStream started = from == null ? all : all.from(from);
          ChangeStream stream = untilNow ? started.untilNow() : started;
          if (group == null) {
            observe(stream, terminal);
          } else {
            process(stream.group(group), terminal);
          }
        });
  }

  private void observe(ChangeStream stream, Terminal terminal) {
    Consumer<List<ChangeEvent>> printer = printer(terminal.out());
    ChangeBatch last =
        stream
            .batches()
            .takeUntilOther(Mono.fromFuture(terminal.interrupt().watch()))
            .doOnNext(batch -> printer.accept(batch.events()))
            .blockLast();
    if (printPosition && last != null) {
      terminal.err().println(last.position());
    }
  }

  /** A batch is finished only when it has been flushed, and one that fails stops the worker. */
  private void process(ConsumerGroup consumers, Terminal terminal) {
    if (from != null) {
      StreamOptions.noteIfStored(consumers, requireNonNull(group), terminal);
    }
    Consumer<List<ChangeEvent>> printer = printer(terminal.out());
    Mono<Void> interrupted = Mono.fromFuture(terminal.interrupt().watch());
    Worker worker =
        consumers
            .retry(0)
            .timeout(WRITE_TIMEOUT)
            .processBatches(events -> Mono.fromRunnable(() -> printer.accept(events)))
            .start();
    worker.terminated().or(interrupted).block();
    worker.stop(Interrupt.GRACE.dividedBy(2)).block();
  }

  private Consumer<List<ChangeEvent>> printer(StandardOutput out) {
    JsonBuffer buffer = new JsonBuffer();
    EventJson writer = new EventJson(buffer);
    EventLine text = new EventLine();
    return events -> {
      for (ChangeEvent event : events) {
        if (json) {
          writer.write(event);
          out.line(buffer.takeText());
        } else {
          out.line(text.of(event));
        }
      }
      out.flush();
    };
  }
}
