package dev.braid.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.braid.core.Start;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code braid} command. */
@Command(
    name = "braid",
    description = "Follows the changes of tables in Braid's embedded engine and in Apache Phoenix.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
public final class Main {
  /** What Java puts for the bytes of an argument that the locale cannot decode. */
  private static final int UNDECODED = 0xFFFD;

  private Main() {}

  public static void main(String[] arguments) {
    Interrupt interrupt = new Interrupt();
    Runtime.getRuntime().addShutdownHook(new Thread(interrupt::request, "braid-interrupt"));
    StandardOutput out = new StandardOutput(new FileOutputStream(FileDescriptor.out));
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    Terminal terminal = new Terminal(System.in, out, err, atTerminal(), interrupt);
    OutageNotices.install(terminal);
    System.exit(run(terminal, arguments).number);
  }

  /** Java 22 to 24 give a console to a pipe too, unless this property says otherwise. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean atTerminal() {
    System.setProperty("jdk.console", "java.base");
    return System.console() != null;
  }

  static ExitCode run(Terminal terminal, String... arguments) {
    try {
      try {
        execute(terminal, arguments);
      } finally {
        terminal.out().flush();
      }
      return ExitCode.OK;
    } catch (Exception e) {
      return Failure.report(e, terminal);
    } finally {
      terminal.interrupt().finished();
    }
  }

  private static void execute(Terminal terminal, String[] arguments) throws Exception {
    if (Stream.of(arguments).anyMatch(argument -> argument.indexOf(UNDECODED) >= 0)) {
      throw ExitCode.USAGE.failure(
          "An argument has characters that this locale cannot pass to Java. Set LC_ALL=C.UTF-8, or give SQL in a UTF-8 file.");
    }
    CommandLine braid = commandLine();
    CommandLine chosen;
    try {
      chosen = requireNonNull(Iterables.getLast(braid.parseArgs(arguments).asCommandLineList()));
    } catch (ParameterException e) {
      throw Misuse.explain(e);
    }
    if (braid.isVersionHelpRequested() || chosen.isVersionHelpRequested()) {
      terminal
          .out()
          .line(
              "braid "
                  + Objects.toString(
                      Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
    } else if (!braid.isUsageHelpRequested()
        && !chosen.isUsageHelpRequested()
        && chosen.getCommand() instanceof Subcommand command) {
      command.run(terminal);
    } else {
      chosen.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().forEach(terminal.out()::line);
    }
  }

  private static CommandLine commandLine() {
    CommandLine braid =
        new CommandLine(new Main())
            .addSubcommand(new DemoCommand())
            .addSubcommand(new SqlCommand())
            .addSubcommand(new TailCommand())
            .addSubcommand(new LineageCommand())
            .addSubcommand(new GroupsCommand())
            .addSubcommand(new ConsoleCommand())
            .addSubcommand(new RelayCommand())
            .addSubcommand(new ServeCommand())
            .registerConverter(Start.class, Arguments::start)
            .registerConverter(Duration.class, Arguments::duration)
            .registerConverter(ZoneId.class, Arguments::zone)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false);
    Map<String, String> exitCodes = new LinkedHashMap<>();
    for (ExitCode code : ExitCode.values()) {
      exitCodes.put(Integer.toString(code.number), code.meaning);
    }
    braid
        .getCommandSpec()
        .usageMessage()
        .exitCodeListHeading("%nExit codes:%n")
        .exitCodeList(exitCodes)
        .footer("%nStart with 'braid demo'. 'braid COMMAND --help' tells more.");
    return braid;
  }
}
