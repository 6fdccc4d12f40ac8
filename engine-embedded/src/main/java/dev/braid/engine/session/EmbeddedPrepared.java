package dev.braid.engine.session;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.schema.Column;
import dev.braid.core.type.DataType;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.error.Cancellation;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Inputs;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.Field;
import dev.braid.engine.query.Context;
import dev.braid.engine.query.Memory;
import dev.braid.engine.query.Projection;
import dev.braid.engine.query.Query;
import dev.braid.engine.statement.Ddl;
import dev.braid.engine.statement.Listing;
import dev.braid.engine.statement.Mutation;
import dev.braid.engine.statement.StreamCreation;
import dev.braid.engine.syntax.Parsed;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.value.Typing;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A parsed statement. Each run binds it against the catalog of that moment. */
final class EmbeddedPrepared implements Prepared {
  private static final List<ResultColumn> PLAN =
      List.of(new ResultColumn("PLAN", "PLAN", Typing.VARCHAR, false, null));

  private final EmbeddedSession session;
  private final Stmt statement;
  private final int parameterCount;

  EmbeddedPrepared(EmbeddedSession session, Parsed parsed) {
    this.session = session;
    this.statement = parsed.statement();
    this.parameterCount = parsed.parameterCount();
  }

  @Override
  public int parameterCount() {
    return parameterCount;
  }

  @Override
  public boolean isQuery() {
    return isReadOnly() || !StreamCreation.columns(statement).isEmpty();
  }

  @Override
  public boolean isReadOnly() {
    return statement instanceof Stmt.Select
        || statement instanceof Stmt.Show
        || statement instanceof Stmt.Explain;
  }

  @Override
  public boolean isTransactional() {
    return statement instanceof Stmt.Dml;
  }

  @Override
  public List<@Nullable DataType> parameterTypes() throws SQLException {
    Inputs inputs = session.inputs(parameterCount);
    if (!(statement instanceof Stmt.Ddl)) {
      session.call(() -> Memory.withinHeap(() -> plan(statement, session.reading(inputs))));
    }
    return inputs.parameterTypes();
  }

  @Override
  public List<ResultColumn> columns() throws SQLException {
    if (statement instanceof Stmt.Select select) {
      return session.call(
          () -> columns(new Query(select, session.reading(session.inputs(parameterCount)))));
    }
    if (statement instanceof Stmt.Show show) {
      return session.call(
          () ->
              columns(Listing.of(show, session.reading(session.inputs(parameterCount))).columns()));
    }
    return statement instanceof Stmt.Explain ? PLAN : columns(StreamCreation.columns(statement));
  }

  @Override
  public Result execute(@Nullable Object[] parameters, Cancellation cancellation)
      throws SQLException {
    return session.call(
        cancellation,
        () ->
            isQuery()
                ? query(session.reading(inputs(parameters)))
                : new Result.Count(update(Collections.singletonList(parameters))[0]));
  }

  @Override
  public long[] executeBatch(List<@Nullable Object[]> batch, Cancellation cancellation)
      throws SQLException {
    return session.call(
        cancellation,
        () -> {
          if (isReadOnly()) {
            throw ErrorCode.QUERY_IN_BATCH.exception(
                "A query cannot run in a batch. Run it by itself.");
          } else if (StreamCreation.makesSecret(statement)) {
            throw ErrorCode.ROWS_DISCARDED.exception(
                "The stream was not created: it makes up a secret, which is shown only once, and this call would discard it. Give a SECRET, or run it with executeQuery and keep the row.");
          }
          return batch.isEmpty() ? new long[0] : update(batch);
        });
  }

  private Inputs inputs(@Nullable Object[] parameters) {
    Inputs inputs = session.inputs(parameterCount);
    inputs.parameters(parameters);
    return inputs;
  }

  private Rows query(Context context) {
    if (statement instanceof Stmt.Select select) {
      Query query = Memory.withinHeap(() -> new Query(select, context));
      List<ResultColumn> columns = columns(query);
      return session.track(columns, query.open());
    } else if (statement instanceof Stmt.Show show) {
      Listing listing = Listing.of(show, context);
      return session.track(columns(listing.columns()), listing.rows().get());
    } else if (statement instanceof Stmt.Ddl ddl) {
      return session.track(columns(StreamCreation.columns(ddl)), define(ddl, context));
    }
    return session.track(
        PLAN,
        Tuples.of(
            Lists.transform(plan(statement, context), step -> Tuple.of(new Object[] {step}))));
  }

  private static List<String> plan(Stmt statement, Context context) {
    if (statement instanceof Stmt.Explain explain) {
      return plan(explain.statement(), context);
    } else if (statement instanceof Stmt.Select select) {
      return new Query(select, context).explain();
    } else if (statement instanceof Stmt.Dml dml) {
      return Mutation.of(dml, context).explain();
    } else if (statement instanceof Stmt.Show show) {
      return List.of("LIST " + Lists.transform(Listing.of(show, context).columns(), Column::name));
    }
    throw ErrorCode.NOT_SUPPORTED.at(
        Location.START, "EXPLAIN is not supported for DDL, which has no plan.");
  }

  private long[] update(List<@Nullable Object[]> batch) {
    if (statement instanceof Stmt.Ddl ddl) {
      batch.forEach(parameters -> define(ddl, session.reading(inputs(parameters))));
      return new long[batch.size()];
    }
    return session.writing(
        session.inputs(parameterCount),
        context -> Memory.withinHeap(() -> write((Stmt.Dml) statement, batch, context)));
  }

  @CanIgnoreReturnValue
  private Tuples define(Stmt.Ddl ddl, Context context) {
    try {
      if (ddl instanceof Stmt.Backup backup) {
        session.backUp((String) context.required(backup.to(), Typing.VARCHAR));
        return Tuples.of(List.of());
      }
      return Ddl.run(ddl, context);
    } catch (EngineException e) {
      throw e.at(ddl.table().at());
    }
  }

  private static long[] write(Stmt.Dml dml, List<@Nullable Object[]> batch, Context context) {
    Mutation mutation = Mutation.of(dml, context);
    long[] counts = new long[batch.size()];
    int entry = 0;
    try {
      for (@Nullable Object[] parameters : batch) {
        context.cancellation().check();
        context.inputs().parameters(parameters);
        counts[entry] = mutation.run();
        entry++;
      }
    } catch (EngineException e) {
      EngineException failure = e.at(dml.table().at());
      throw batch.size() == 1
          ? failure
          : new EngineException(
              e.sqlState(),
              e.errorCode(),
              "Entry " + (entry + 1) + " of the batch: " + failure.getMessage(),
              e);
    }
    return counts;
  }

  private static List<ResultColumn> columns(List<Column> columns) {
    return columns.stream()
        .map(column -> new ResultColumn(column.name(), column.name(), column.type(), true, null))
        .toList();
  }

  private static List<ResultColumn> columns(Query query) {
    List<ResultColumn> columns = new ArrayList<>();
    for (Projection column : query.columns()) {
      String name = column.name();
      Field field = column.field();
      columns.add(
          new ResultColumn(
              Objects.requireNonNullElse(column.alias(), name),
              name,
              column.value().shownType(),
              field == null || field.nullable(),
              field == null ? null : query.table()));
    }
    return columns;
  }
}
