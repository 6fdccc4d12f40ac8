package dev.braid.engine.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.braid.core.BraidException;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.event.EventJson;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.Column;
import dev.braid.core.sql.engine.FeedCalls;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.feed.CaptureFeed;
import dev.braid.engine.group.Consumption;
import dev.braid.engine.group.DeliverySummary;
import dev.braid.engine.group.GroupSummary;
import dev.braid.engine.group.StreamSummary;
import dev.braid.engine.query.Context;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.system.SystemTable;
import dev.braid.engine.table.Table;
import dev.braid.engine.value.Typing;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer to SHOW or FETCH. Nothing is read until its rows are asked for.
 *
 * @param rows whose values have the Java forms of their columns' types
 */
public record Listing(List<Column> columns, Supplier<Tuples> rows) {
  private static final List<Column> STREAMS =
      SystemTable.columns(
          0,
          """
          NAME VARCHAR, TABLES VARCHAR, STATE VARCHAR, OPTIONS VARCHAR, CREATED_AT TIMESTAMP,
          OLDEST_LSN BIGINT, DROPPED BIGINT, HELD_BY VARCHAR, DELIVERY VARCHAR, TARGET VARCHAR,
          DELIVERY_STATE VARCHAR, LAG_MILLIS BIGINT, LAST_ERROR VARCHAR""");
  private static final List<Column> VIEWS =
      SystemTable.columns(0, "NAME VARCHAR, STREAM VARCHAR, CREATED_AT TIMESTAMP, QUERY VARCHAR");
  private static final List<Column> GROUPS =
      SystemTable.columns(
          0,
          "NAME VARCHAR, KIND VARCHAR, COMMITTED_LSN BIGINT, LAG_MILLIS BIGINT, LOST BIGINT, MEMBERS INTEGER, HOLDS_AFTER TIMESTAMP");
  private static final List<Column> CHANGES =
      SystemTable.columns(
          0,
          """
          LSN BIGINT, ID VARCHAR, TABLE VARCHAR, OP VARCHAR, TIMESTAMP VARCHAR, EVENT_TIME TIMESTAMP,
          PARTITION VARCHAR, KEY JSON, BEFORE JSON, AFTER JSON, ORIGIN VARCHAR""");
  private static final List<Column> REPLY = SystemTable.columns(0, "REPLY VARBINARY");

  public static Listing of(Stmt.Show statement, Context context) {
    if (statement instanceof Stmt.ShowGroups show) {
      Capture capture = context.capture(show.stream());
      return new Listing(
          GROUPS,
          () ->
              Tuples.of(
                  Lists.transform(
                      new Consumption(context.database(), capture).groups(), Listing::row)));
    } else if (statement instanceof Stmt.ShowViews) {
      return new Listing(
          VIEWS,
          () ->
              Tuples.of(
                  context.catalog().views().stream()
                      .sorted(Comparator.comparing(view -> view.name().toString()))
                      .map(Listing::row)
                      .toList()));
    } else if (statement instanceof Stmt.ShowChanges show) {
      return changes(show, context);
    } else if (statement instanceof Stmt.FetchChanges fetch) {
      context.inputs().expect(fetch.call(), Typing.VARBINARY);
      return new Listing(
          REPLY,
          () ->
              Tuples.of(
                  List.of(
                      row(
                          reply(
                              (byte[]) context.required(fetch.call(), Typing.VARBINARY),
                              context)))));
    }
    return new Listing(
        STREAMS,
        () ->
            Tuples.of(
                context.catalog().streams().stream()
                    .sorted(Comparator.comparing(stream -> stream.name().toString()))
                    .flatMap(stream -> rowUnlessDropped(stream, context))
                    .toList()));
  }

  private static Stream<Tuple> rowUnlessDropped(Capture stream, Context context) {
    try {
      return Stream.of(
          row(
              new Consumption(context.database(), stream).summary(),
              context.catalog().coverage(stream)));
    } catch (EngineException e) {
      if (!ErrorCode.TABLE_UNDEFINED.matches(e)) {
        throw e;
      }
      return Stream.empty();
    }
  }

  private static Tuple row(StreamSummary stream, Coverage coverage) {
    DeliverySummary delivery = stream.delivery();
    boolean halted = delivery != null && delivery.status().state() == DeliveryStatus.State.HALTED;
    return row(
        stream.name().toString(),
        stream.tables().isEmpty()
            ? "*"
            : list(
                coverage.tables().stream()
                    .map(table -> table.name() + (table.isDropped() ? " (dropped)" : ""))),
        stream.paused() ? "PAUSED" : halted ? "HALTED" : "ACTIVE",
        list(
            stream.options().entrySet().stream()
                .map(option -> option.getKey() + " = " + ExprText.literal(option.getValue()))),
        stream.created(),
        stream.oldestLsn(),
        stream.dropped(),
        list(stream.heldBy().stream()),
        delivery == null ? null : delivery.kind(),
        delivery == null ? null : delivery.target(),
        delivery == null ? null : delivery.status().state().name(),
        delivery == null ? null : delivery.lag().toMillis(),
        delivery == null ? null : delivery.status().lastError());
  }

  private static Tuple row(StreamingView view) {
    return row(
        view.name().toString(), view.stream().toString(), view.created().toInstant(), view.sql());
  }

  private static Tuple row(GroupSummary group) {
    return row(
        group.name(),
        group.kind().name(),
        group.committedLsn(),
        group.lag().toMillis(),
        group.lost(),
        group.members(),
        group.holdsAfter());
  }

  private static Tuple row(PackedEvent event) {
    List<@Nullable String> images = EventJson.images(event);
    return row(
        event.lsn(),
        event.id(),
        event.table(),
        event.operation().name(),
        event.timestamp().toString(),
        event.timestamp().toInstant(),
        event.partitionId(),
        images.get(0),
        images.get(1),
        images.get(2),
        event.origin().name());
  }

  private static Tuple row(@Nullable Object first, @Nullable Object... rest) {
    return slot -> slot == 0 ? first : rest[slot - 1];
  }

  private static @Nullable String list(Stream<String> items) {
    return items.reduce((some, next) -> some + ", " + next).orElse(null);
  }

  private static Listing changes(Stmt.ShowChanges show, Context context) {
    Table table = context.table(show.table()).table();
    Expr since = show.since();
    if (since != null) {
      context.inputs().expect(since, Typing.TIMESTAMP);
    }
    long limit = context.count(show.limit(), Long.MAX_VALUE);
    return new Listing(
        CHANGES,
        () -> {
          Cursor after = since == null ? null : Cursor.before(context.moment(since));
          ChangeScan scan = context.database().history(table, after);
          return Tuples.of(
                  () -> scan.peek() == null ? null : row(requireNonNull(scan.next())), scan::close)
              .slice(0, limit);
        });
  }

  private static byte[] reply(byte[] call, Context context) {
    try {
      return FeedCalls.reply(
          call,
          name -> {
            Capture capture = context.catalog().findCapture(name.stream());
            if (capture == null || !capture.identity().equals(name.identity())) {
              throw new StreamReplacedException(name.stream(), name.identity());
            }
            return new CaptureFeed(context.database(), capture, name.scopes());
          });
    } catch (SQLException e) {
      throw EngineException.of(e);
    } catch (BraidException e) {
      throw EngineException.of(e);
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "FETCH CHANGES takes a call from the SDK of this release, and this is none. Use the same release on both sides, or SHOW CHANGES.",
          e);
    }
  }
}
