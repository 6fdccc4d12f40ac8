package dev.braid.test;

import dev.braid.core.Scope;
import dev.braid.core.schema.Identifiers;
import dev.braid.core.schema.TableName;
import dev.braid.core.sql.cdc.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A query of a CDC object or system table, put in terms of the {@link Mirror}'s tables. */
final class MirrorQuery {
  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.DOTALL;
  private static final Pattern QUOTED = Pattern.compile("'[^']*+'|\"[^\"]*+\"");
  private static final Pattern SELECT =
      Pattern.compile(
          "\\s*SELECT\\s+(?<hint>/\\*\\+.*?\\*/)?(?<list>.*?)\\sFROM\\s+(?<from>(?:\"[^\"]*\"|[\\w.])++)(?:\\s+WHERE\\s(?<where>.*?))?"
              + "(?<rest>\\s(?:GROUP|ORDER)\\s+BY\\s.*?)?(?:\\sLIMIT\\s+(?<limit>\\d+))?(?:\\s+OFFSET\\s+(?<offset>\\d+))?\\s*",
          FLAGS);
  private static final Pattern ENGINES_OWN =
      Pattern.compile(
          "\\b(COMMIT_TIMESTAMP|LSN|OPERATION|ORIGIN|SCHEMA_VERSION|RESOLVED_TIMESTAMP|SNAPSHOT_CURSOR|PACKED_EVENT)\\s*\\(|^\\s*ALTER\\s+CDC\\b",
          FLAGS);
  private static final Pattern TERM =
      Pattern.compile(
          "(?<json>\"CDC JSON\"(?<item>(?=\\s*(,|$)))?)|"
              + QUOTED
              + "|CAST\\(CAST\\((?<printed>-?\\d+) AS BIGINT\\) AS TIMESTAMP\\)(?=[^\\[]*])"
              + "|\\b(?<function>PARTITION_ID|PHOENIX_ROW_TIMESTAMP|NOW)\\s*\\(\\)",
          FLAGS);
  private static final Pattern PARAMETER =
      Pattern.compile("(?<time>PHOENIX_ROW_TIMESTAMP\\s*\\(\\)\\s*[<>=]+\\s*)?\\?", FLAGS);

  /** Sets a statement's parameters. */
  interface Binder {
    void bind(PreparedStatement statement) throws SQLException;
  }

  private final String sql;
  private final String masked;
  private final Matcher parts;
  private final String table;
  private final boolean isStream;
  private final ZoneId zone;

  private MirrorQuery(
      String sql, String masked, Matcher parts, String table, boolean isStream, ZoneId zone) {
    this.zone = zone;
    this.sql = sql;
    this.masked = masked;
    this.parts = parts;
    this.table = table;
    this.isStream = isStream;
  }

  /**
   * Reads a statement.
   *
   * @return null if it is for the engine to run
   * @throws SQLException if it uses what only the engine has
   */
  static @Nullable MirrorQuery parse(String sql, Mirror mirror) throws SQLException {
    String masked = QUOTED.matcher(sql).replaceAll(text -> text.group().replaceAll("[^'\"]", "_"));
    Matcher own = ENGINES_OWN.matcher(masked);
    if (own.find()) {
      throw new SQLSyntaxErrorException(
          "Phoenix has no " + own.group().replace("(", "()") + ".", "42F01");
    }
    Matcher parts = SELECT.matcher(masked);
    if (!parts.matches()) {
      return null;
    }
    TableName name = TableName.parse(sql.substring(parts.start("from"), parts.end("from")));
    if (!name.schema().equals("SYSTEM")) {
      return mirror.isStream(name)
          ? new MirrorQuery(sql, masked, parts, name.sql(), true, mirror.zone())
          : null;
    }
    String table = SystemTables.BY_NAME.get(name.name());
    if (table == null) {
      throw new SQLSyntaxErrorException("Table undefined: " + name + ".", Queries.TABLE_UNDEFINED);
    }
    return new MirrorQuery(sql, masked, parts, table, false, mirror.zone());
  }

  /** Whether a parameter, counted from 1, is compared with the time of events. */
  boolean isTimeBound(int index) {
    return PARAMETER
        .matcher(masked)
        .results()
        .skip(index - 1L)
        .limit(1)
        .anyMatch(parameter -> parameter.group(1) != null);
  }

  /** Executes the query. Rows that give no event are left out only after LIMIT has counted them. */
  PreparedStatement execute(Connection mirror, long now, Binder parameters) throws SQLException {
    String list = part("list", now);
    String where =
        " FROM "
            + table
            + " WHERE ("
            + (parts.group("where") == null ? "TRUE" : part("where", now))
            + ")";
    String rest = part("rest", now);
    String limit = parts.group("limit");
    String offset = parts.group("offset");
    if (isStream && !hints("IDX_MUTATIONS")) {
      String silent = "SELECT " + MirroredIndex.SILENT + where + rest + " LIMIT ";
      if (offset != null && silences(mirror, silent + offset, parameters).contains(true)) {
        throw new SQLException("OFFSET passed over an index row that gives no event.", "08000");
      }
      if (limit != null && offset == null) {
        limit =
            Integer.toString(
                Collections.frequency(silences(mirror, silent + limit, parameters), false));
      }
      where += " AND NOT " + MirroredIndex.SILENT;
    }
    return run(
        mirror,
        "SELECT "
            + (isStream && list.strip().equals("*") ? star(mirror) : list)
            + where
            + rest
            + (limit == null ? "" : " LIMIT " + limit)
            + (offset == null ? "" : " OFFSET " + offset),
        parameters);
  }

  private static PreparedStatement run(Connection mirror, String query, Binder parameters)
      throws SQLException {
    PreparedStatement statement = mirror.prepareStatement(query);
    parameters.bind(statement);
    statement.execute();
    return statement;
  }

  private static List<Boolean> silences(Connection mirror, String query, Binder parameters)
      throws SQLException {
    try (PreparedStatement statement = run(mirror, query, parameters);
        ResultSet rows = statement.getResultSet()) {
      List<Boolean> silences = new ArrayList<>();
      while (rows.next()) {
        silences.add(rows.getBoolean(1));
      }
      return silences;
    }
  }

  /** The time, the key columns and the JSON. */
  private String star(Connection mirror) throws SQLException {
    StringJoiner list =
        new StringJoiner(", ", MirroredIndex.TIME + ", ", ", " + json() + " AS \"CDC JSON\"");
    try (PreparedStatement statement =
        run(mirror, "SELECT * FROM " + table + " LIMIT 0", none -> {})) {
      ResultSetMetaData columns = statement.getResultSet().getMetaData();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        if (!columns.getColumnName(i).startsWith(" ")) {
          list.add(Identifiers.quote(columns.getColumnName(i)));
        }
      }
    }
    return list.toString();
  }

  private String part(String name, long now) {
    String text =
        parts.group(name) == null ? "" : sql.substring(parts.start(name), parts.end(name));
    StringBuilder rewritten = new StringBuilder();
    Matcher term = TERM.matcher(text);
    while (term.find()) {
      String function = Objects.toString(term.group("function"), "").toUpperCase(Locale.ROOT);
      String replacement =
          switch (function) {
            case "PARTITION_ID" -> MirroredIndex.PARTITION;
            case "PHOENIX_ROW_TIMESTAMP" -> MirroredIndex.TIME;
            case "NOW" -> "DATE '" + Instant.ofEpochMilli(now) + "'";
            default -> term.group();
          };
      if (term.group("printed") != null) {
        // An array's instants become text in the servers' zone.
        long at = Long.parseLong(term.group("printed"));
        LocalDateTime local =
            LocalDateTime.ofInstant(
                Instant.ofEpochMilli(at + TimeZone.getTimeZone(zone).getOffset(at)),
                ZoneOffset.UTC);
        replacement = "'" + local.toString().replace('T', ' ') + "'";
      } else if (term.group("json") != null) {
        String before = text.substring(0, term.start()).strip();
        boolean isItem =
            name.equals("list")
                && term.group("item") != null
                && (before.isEmpty() || before.endsWith(","));
        replacement = json() + (isItem ? " AS \"CDC JSON\"" : "");
      }
      term.appendReplacement(rewritten, Matcher.quoteReplacement(replacement));
    }
    return term.appendTail(rewritten).toString();
  }

  private String json() {
    return Arrays.stream(Scope.values())
        .filter(scope -> hints(scope.name()))
        .map(scope -> MirroredIndex.image(scope) + " || ")
        .collect(
            Collectors.joining(
                "", "('{' || ", "'\"event_type\":\"' || " + MirroredIndex.TYPE + " || '\"}')"));
  }

  private boolean hints(String scope) {
    return Objects.toString(parts.group("hint"), "")
        .toUpperCase(Locale.ROOT)
        .matches("(?s).*CDC_INCLUDE\\([^)]*\\b" + scope + "\\b.*");
  }
}
