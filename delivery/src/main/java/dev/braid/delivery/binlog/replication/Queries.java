package dev.braid.delivery.binlog.replication;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.braid.core.bytes.ByteSink;
import dev.braid.delivery.binlog.file.BinlogFiles;
import dev.braid.delivery.binlog.file.Place;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Answers the few statements that clients send before they ask for events. */
final class Queries {
  /** A client that comes with the binlog's creation finds it begun, unless there are many rows. */
  private static final Duration BEGINNING = Duration.ofSeconds(10);

  private static final Pattern SHOW_VARIABLES =
      Pattern.compile("show (?:global |session )?variables(?: like ['\"]([\\w%\\\\]{0,64})['\"])?");
  private static final Splitter COMMAS = Splitter.on(',').trimResults();

  private final BinlogFiles files;
  private final Variables variables;

  Queries(BinlogFiles files, Variables variables) {
    this.files = files;
    this.variables = variables;
  }

  /** Where the binlog ends now. */
  static Place end(BinlogFiles files) throws InterruptedException, Refusal {
    Place end = files.awaitEnd(null, BEGINNING);
    if (end == null) {
      throw Refusal.Code.NOT_READY.because(
          "The binlog has not begun: the tables' rows are not all written yet. Try again, and see the state of its delivery.");
    }
    return end;
  }

  List<ByteSink> answer(String statement) throws IOException, InterruptedException, Refusal {
    String sql =
        CharMatcher.whitespace()
            .or(CharMatcher.is(';'))
            .trimAndCollapseFrom(statement, ' ')
            .toLowerCase(Locale.ROOT);
    Matcher show = SHOW_VARIABLES.matcher(sql);
    if (sql.startsWith("set ")) {
      return set(sql.substring("set ".length()));
    } else if (sql.startsWith("select ")) {
      return select(sql.substring("select ".length()).replace(" limit 1", ""));
    } else if (show.matches()) {
      return variables(Objects.requireNonNullElse(show.group(1), "%"));
    }
    return switch (sql) {
      case "show master status", "show binary log status" -> status();
      case "show binary logs", "show master logs" -> logs();
      default -> throw Refusal.unsupported();
    };
  }

  private List<ByteSink> set(String assignments) throws Refusal {
    for (String assignment : COMMAS.split(assignments)) {
      List<String> sides =
          Splitter.on('=').limit(2).trimResults(CharMatcher.anyOf(" :")).splitToList(assignment);
      if (sides.size() == 2) {
        variables.set(sides.get(0), sides.get(1));
      }
    }
    return List.of(Replies.ok());
  }

  private List<ByteSink> select(String list) throws Refusal {
    List<String> expressions = COMMAS.splitToList(list);
    List<@Nullable String> values = new ArrayList<>();
    for (String expression : expressions) {
      values.add(variables.valueOf(expression));
    }
    return Replies.table(expressions, List.of(values));
  }

  private static List<ByteSink> variables(String like) {
    Pattern names =
        Pattern.compile(like.replace("\\", "").replace('_', '.').replaceAll("%+", ".*"));
    return Replies.table(
        List.of("Variable_name", "Value"),
        Variables.SERVER.entrySet().stream()
            .filter(variable -> names.matcher(variable.getKey()).matches())
            .map(variable -> List.of(variable.getKey(), variable.getValue()))
            .toList());
  }

  private List<ByteSink> status() throws InterruptedException, Refusal {
    Place end = end(files);
    return Replies.table(
        List.of("File", "Position", "Binlog_Do_DB", "Binlog_Ignore_DB", "Executed_Gtid_Set"),
        List.of(List.of(end.fileName(), Long.toString(end.offset()), "", "", "")));
  }

  private List<ByteSink> logs() throws IOException, InterruptedException, Refusal {
    Place end = end(files);
    List<List<String>> rows = new ArrayList<>();
    for (int file : files.numbers()) {
      try {
        if (file <= end.file()) {
          rows.add(
              List.of(
                  Place.nameOf(file),
                  Long.toString(file == end.file() ? end.offset() : files.size(file)),
                  "No"));
        }
      } catch (NoSuchFileException purged) {
        rows.clear();
      }
    }
    return Replies.table(List.of("Log_name", "File_size", "Encrypted"), rows);
  }
}
