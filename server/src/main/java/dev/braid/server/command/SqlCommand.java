package dev.braid.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.jdbc.DriverSource;
import dev.braid.core.wire.Endpoint;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.engine.session.Script;
import dev.braid.server.text.Printable;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sql",
    header = "Runs SQL statements, a script or standard input.",
    description =
        "Each statement commits by itself, unless it stands between BEGIN and COMMIT. The first that fails stops the rest.",
    footer = {"%nExample:", "  braid sql jdbc:braid:file:./data -e \"SELECT * FROM orders\""})
final class SqlCommand implements Subcommand {
  /** JDBC has methods for these, and no statements. */
  private static final Pattern TRANSACTION =
      Pattern.compile(
          "(?i)(?:(?<begin>BEGIN|START(?=\\s))|(?<commit>COMMIT)|ROLLBACK)(?:\\s+(?:TRANSACTION|WORK))?");

  @Mixin private final DatabaseOptions database = new DatabaseOptions();

  @Option(
      names = {"-e", "--execute"},
      paramLabel = "SQL",
      order = 1,
      description = "Statements, separated by semicolons. May be repeated.")
  private List<String> statements = new ArrayList<>();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      order = 2,
      description = "A script in UTF-8, or - for standard input.")
  private @Nullable String file;

  @Option(
      names = "--json",
      order = 3,
      description = "Print one JSON object for each row, and nothing else.")
  private boolean json;

  @Override
  public void run(Terminal terminal) throws IOException {
    if (!statements.isEmpty() && file != null) {
      throw ExitCode.USAGE.failure("Give -e or -f, and not both.");
    } else if (!statements.isEmpty()) {
      run("-e", new StringReader(String.join("\n;", statements)), false, terminal);
    } else if (file == null || file.equals("-")) {
      run("standard input", decode(terminal.in()), terminal.interactive(), terminal);
    } else {
      try (InputStream script = new FileInputStream(file)) {
        run(file, decode(script), false, terminal);
      }
    }
  }

  private static Connection connect(String url) throws SQLException {
    return (Endpoint.accepts(url) ? new BraidDataSource(url) : DriverSource.of(url))
        .getConnection();
  }

  /** A decoder of its own refuses bad bytes, which a charset alone would replace. */
  private static Reader decode(InputStream bytes) {
    return new BufferedReader(new InputStreamReader(bytes, UTF_8.newDecoder()));
  }

  /** A person who types gets a prompt, and may go on after a mistake. */
  private void run(String origin, Reader text, boolean typed, Terminal terminal)
      throws IOException {
    try (Connection connection = database.open(SqlCommand::connect);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(true);
      Script script = new Script(text);
      while (true) {
        if (typed) {
          terminal.err().append("braid> ").flush();
        }
        Script.Entry entry = script.next();
        if (entry == null) {
          if (!connection.getAutoCommit()) {
            throw ExitCode.FAILED.failure(
                origin + " ends with no COMMIT, so its writes since BEGIN were rolled back.");
          }
          return;
        }
        try {
          execute(entry.sql(), statement, terminal.out());
        } catch (SQLException e) {
          List<String> problem = StatementError.describe(e, entry, origin);
          if (!typed) {
            throw new Failure(ExitCode.FAILED, problem);
          }
          terminal.say(problem);
        }
      }
    } catch (SQLException e) {
      throw ExitCode.FAILED.failure(origin + ": " + e.getMessage());
    } catch (CharacterCodingException e) {
      throw ExitCode.FAILED.failure(
          origin + " is not UTF-8 text, so the rest of it was not run. Save it as UTF-8.");
    }
  }

  private static void steer(Matcher control, Connection connection) throws SQLException {
    if (control.group("begin") != null) {
      if (!connection.getAutoCommit()) {
        throw new SQLException(
            "A transaction is open already. COMMIT or ROLLBACK it first.", "25001");
      }
      connection.setAutoCommit(false);
    } else if (!connection.getAutoCommit()) {
      try {
        if (control.group("commit") != null) {
          connection.commit();
        }
      } finally {
        connection.rollback();
        connection.setAutoCommit(true);
      }
    }
  }

  private void execute(String sql, Statement statement, StandardOutput out) throws SQLException {
    Matcher control = TRANSACTION.matcher(sql);
    if (control.matches()) {
      steer(control, statement.getConnection());
      if (!json) {
        out.line("OK");
      }
    } else if (statement.execute(sql)) {
      ResultPrinter printer = new ResultPrinter(statement.getResultSet(), out);
      if (json) {
        printer.printJson();
      } else {
        printer.printTable();
      }
    } else if (!json) {
      int rows = statement.getUpdateCount();
      out.line(rows == 0 ? "OK" : "OK, " + Printable.count(rows, "row"));
    }
    out.flush();
  }
}
