package dev.braid.server.command;

import java.util.List;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line. */
final class Misuse {
  private Misuse() {}

  static Failure explain(ParameterException mistake) {
    if (mistake instanceof UnmatchedArgumentException unknown
        && !unknown.isUnknownOption()
        && mistake.getCommandLine().getParent() == null) {
      return ExitCode.USAGE.failure(
          "There is no command '"
              + unknown.getUnmatched().get(0)
              + "'. Use one of "
              + String.join(", ", mistake.getCommandLine().getSubcommands().keySet())
              + ".");
    }
    List<String> similar =
        mistake instanceof UnmatchedArgumentException unknown
            ? unknown.getSuggestions()
            : List.of();
    return ExitCode.USAGE.failure(
        problem(mistake).replaceFirst("\\.?$", ".")
            + (similar.isEmpty() ? "" : " Did you mean " + similar.get(0) + "?")
            + " See '"
            + mistake.getCommandLine().getCommandSpec().qualifiedName()
            + " --help'.");
  }

  /** What follows a misspelt option, and a URL's options, may be a token. */
  private static String problem(ParameterException mistake) {
    if (mistake instanceof UnmatchedArgumentException unknown && unknown.isUnknownOption()) {
      return "Unknown option: '" + unknown.getUnmatched().get(0).replaceFirst("(?s)=.*", "") + "'";
    }
    return String.valueOf(mistake.getMessage())
        .replaceAll("(?i)(token|secret|password|config)=[^'&]*", "$1=...");
  }
}
