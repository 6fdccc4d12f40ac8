package dev.braid.engine.syntax;

import dev.braid.core.schema.Identifiers;
import dev.braid.core.schema.TableName;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.grammar.SqlBaseVisitor;
import dev.braid.engine.grammar.SqlParser;
import dev.braid.engine.syntax.Stmt.Target;
import java.util.List;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a statement about streams into a {@link Stmt}. */
final class StreamStatementReader extends SqlBaseVisitor<Stmt> {
  private final StatementReader statements;
  private final ExpressionReader expressions;

  StreamStatementReader(StatementReader statements, ExpressionReader expressions) {
    this.statements = statements;
    this.expressions = expressions;
  }

  @Override
  public Stmt visitAlterDatabase(SqlParser.AlterDatabaseContext alter) {
    return new StreamStmt.CaptureDatabase(
        new Target(TableName.ALL, null, Lexemes.at(alter)), alter.ON() != null);
  }

  @Override
  public Stmt visitCreateStream(SqlParser.CreateStreamContext create) {
    return new StreamStmt.Create(
        StatementReader.target(create.stream),
        create.ifNotExists() != null,
        create.tables.stream().map(StatementReader::target).toList(),
        options(create.streamOptions()));
  }

  @Override
  public Stmt visitCreateChangefeed(SqlParser.CreateChangefeedContext create) {
    return new StreamStmt.CreateChangefeed(
        new Target(new TableName("", "CHANGEFEED"), null, Lexemes.at(create)),
        create.tableName().stream().map(StatementReader::target).toList(),
        Lexemes.string(create.STRING().getSymbol()),
        options(create.streamOptions()));
  }

  private static List<Stmt.Setting> options(SqlParser.@Nullable StreamOptionsContext options) {
    return options == null
        ? List.of()
        : options.streamOption().stream()
            .map(
                option ->
                    new Stmt.Setting(
                        option.STRING() != null
                            ? Lexemes.string(option.getStart())
                            : String.join(".", Lexemes.names(option.name())),
                        text(option.optionValue()),
                        Lexemes.at(option)))
            .toList();
  }

  /** Empty for no value. A bare word keeps its case, as it may be a topic or a password. */
  private static String text(SqlParser.@Nullable OptionValueContext value) {
    if (value == null) {
      return "";
    } else if (value.STRING() != null) {
      return Lexemes.string(value.getStart());
    }
    return value.name() != null && value.name().QUOTED() != null
        ? Lexemes.name(value.name())
        : value.getText();
  }

  @Override
  public Stmt visitDropStream(SqlParser.DropStreamContext drop) {
    return new StreamStmt.Drop(StatementReader.target(drop.tableName()), drop.ifExists() != null);
  }

  @Override
  public Stmt visitPause(SqlParser.PauseContext pause) {
    return new StreamStmt.Pause(stream(pause.streamName()), pause.PAUSE() != null);
  }

  @Override
  public Stmt visitSetOptions(SqlParser.SetOptionsContext set) {
    return new StreamStmt.SetOptions(stream(set.streamName()), options(set.streamOptions()));
  }

  @Override
  public Stmt visitHold(SqlParser.HoldContext hold) {
    return new StreamStmt.KeepChanges(
        stream(hold.streamName()),
        expressions.visit(hold.value(0)),
        expressions.optional(hold.value(1)));
  }

  @Override
  public Stmt visitCreateGroup(SqlParser.CreateGroupContext create) {
    return new StreamStmt.CreateGroup(
        stream(create.group().streamName()), name(create.group()), create.ifNotExists() != null);
  }

  @Override
  public Stmt visitDropGroup(SqlParser.DropGroupContext drop) {
    return new StreamStmt.DropGroup(
        stream(drop.group().streamName()), name(drop.group()), drop.ifExists() != null);
  }

  @Override
  public Stmt visitSeek(SqlParser.SeekContext seek) {
    return new StreamStmt.Seek(
        stream(seek.group().streamName()),
        name(seek.group()),
        expressions.visit(seek.value()),
        seek.AFTER() != null);
  }

  @Override
  public Stmt visitCreateView(SqlParser.CreateViewContext create) {
    SqlParser.SelectContext select = create.select();
    Stmt.Select query = statements.visitSelect(select);
    if (query.from() == null || !query.grouped()) {
      throw ErrorCode.NOT_SUPPORTED.at(
          Lexemes.at(select),
          "A streaming view that aggregates no stream is not supported. Give it FROM, and GROUP BY or an aggregate.");
    } else if (query.distinct()
        || !query.orderBy().isEmpty()
        || query.limit() != null
        || query.offset() != null
        || expressions.parameterCount() > 0) {
      throw Diagnosis.notSupported(
          "In a streaming view, DISTINCT, ORDER BY, LIMIT, OFFSET and parameters are",
          select.getStart());
    }
    return new StreamStmt.CreateView(
        StatementReader.target(create.tableName()),
        create.ifNotExists() != null,
        query,
        select
            .getStart()
            .getInputStream()
            .getText(
                Interval.of(select.getStart().getStartIndex(), select.getStop().getStopIndex())));
  }

  @Override
  public Stmt visitDropView(SqlParser.DropViewContext drop) {
    return new StreamStmt.DropView(
        StatementReader.target(drop.tableName()), drop.ifExists() != null);
  }

  @Override
  public Stmt visitShowStreams(SqlParser.ShowStreamsContext show) {
    return new Stmt.ShowStreams();
  }

  @Override
  public Stmt visitShowViews(SqlParser.ShowViewsContext show) {
    return new Stmt.ShowViews();
  }

  @Override
  public Stmt visitShowGroups(SqlParser.ShowGroupsContext show) {
    return new Stmt.ShowGroups(stream(show.streamName()));
  }

  @Override
  public Stmt visitShowChanges(SqlParser.ShowChangesContext show) {
    return new Stmt.ShowChanges(
        StatementReader.target(show.tableName()),
        expressions.optional(show.value()),
        expressions.optional(show.count()));
  }

  @Override
  public Stmt visitFetchChanges(SqlParser.FetchChangesContext fetch) {
    return new Stmt.FetchChanges(expressions.visit(fetch.value()));
  }

  private static Target stream(SqlParser.StreamNameContext stream) {
    return stream.STAR() != null
        ? new Target(TableName.ALL, null, Lexemes.at(stream))
        : StatementReader.target(stream.tableName());
  }

  private static String name(SqlParser.GroupContext group) {
    return group.STRING() != null
        ? Identifiers.quote(Lexemes.string(group.getStart()))
        : Lexemes.word(group.getStart());
  }
}
