package dev.braid.server.command;

import dev.braid.delivery.Options;
import dev.braid.delivery.Outputs;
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
import picocli.CommandLine.Option;

/**
 * Where a relay delivers, with that output's options from the command line, a file and the
 * environment.
 */
final class TargetOptions {
  /** The options that the environment may give, each as BRAID_ and its name. */
  private static final List<String> SECRETS = List.of("SECRET", "PASSWORD", "sasl.jaas.config");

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

  /** The target as it was typed, which may hold a secret. */
  String text() {
    return target;
  }

  Options options() {
    return withEnvironment(Outputs.optionsOf(target, typed()));
  }

  /** The command line overrules the file. */
  private Map<String, String> typed() {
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
