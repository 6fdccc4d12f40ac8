package dev.braid.core.sql.phoenix;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.core.BraidException;
import dev.braid.core.event.EventShape;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.sql.cdc.Queries;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.sql.phoenix.bookmark.Bookmark;
import dev.braid.core.sql.phoenix.survey.ChangeIndex;
import dev.braid.core.sql.phoenix.survey.StreamNames;
import dev.braid.core.sql.phoenix.survey.StreamStatus;
import dev.braid.core.sql.phoenix.survey.Survey;
import dev.braid.core.sql.phoenix.survey.Surveyor;
import dev.braid.core.sql.phoenix.survey.Timing;
import dev.braid.core.sql.phoenix.table.Catalog;
import dev.braid.core.sql.phoenix.table.TableSnapshot;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A CDC object of Phoenix. A read of a partition does the first of these that applies:
 *
 * <ol>
 *   <li>goes on delivering the {@link Stragglers} that an {@link Audit} found, now or earlier;
 *   <li>for a drained partition, ends it once its ledger has passed the horizon;
 *   <li>{@linkplain Advance advances} to the frontier of the latest {@link Survey}.
 * </ol>
 *
 * All that must survive a restart is in the cursor's {@link Bookmark}.
 */
final class PhoenixFeed implements Feed {
  /** The fingerprints kept for all partitions together: 8 MB. */
  private static final int FINGERPRINTS = 1 << 20;

  private static final String COLUMN_UNDEFINED = "42703";

  private record Point(String partition, Cursor cursor) {}

  private final Queries queries;
  private final StreamName stream;
  private final Timing timing;
  private final Catalog catalog;
  private final ChangeIndex index;
  private final Surveyor surveyor;
  private final AtomicInteger looksAsked = new AtomicInteger();

  /** A reader that goes on from a page's cursor has taken that page, and all that led to it. */
  private final Cache<Point, Trail> trails =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(15)).build();

  PhoenixFeed(Queries queries, StreamName stream, Timing timing, Catalog catalog) {
    this.queries = queries;
    this.stream = stream;
    this.timing = timing;
    this.catalog = catalog;
    this.index = new ChangeIndex(stream);
    this.surveyor = new Surveyor(stream, timing, index);
  }

  @Override
  public List<TableName> tables() {
    return List.of(stream.table());
  }

  @Override
  public TableName name() {
    return stream.cdc();
  }

  @Override
  public String identity() {
    return StreamNames.identity(stream);
  }

  @Override
  public boolean isCommitOrdered() {
    return false;
  }

  @Override
  public Hlc now() throws SQLException {
    return queries.run(
        sql -> {
          long now = StreamStatus.read(sql, stream).now();
          // A write that starts after this returns must fall in a later millisecond.
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
          return Hlc.endOf(now);
        });
  }

  @Override
  public Cursor earliest() throws SQLException {
    long now = queries.run(sql -> StreamStatus.read(sql, stream).now());
    return Cursor.after(
        Hlc.endOf(Math.max(stream.created().epochMilli(), timing.oldestStart(now))));
  }

  @Override
  public Topology topology() throws SQLException {
    return queries.run(stream, surveyor::recent).topology();
  }

  /** Every event is shown with today's columns. */
  @Override
  public List<TableSchema> knownSchemas() throws SQLException {
    return List.of(queries.run(stream, catalog::current).schema());
  }

  @Override
  public Page read(Read read) throws SQLException {
    String partition = read.partitions().keySet().iterator().next();
    Point point = new Point(partition, read.after());
    // Taken out, so that two readers that stand at one point do not share what either delivers
    // next.
    Trail trail = Objects.requireNonNullElseGet(trails.asMap().remove(point), Trail::new);
    try {
      return queries.run(stream, sql -> read(sql, partition, read, trail));
    } catch (SQLException outage) {
      trails.put(point, trail);
      throw outage;
    }
  }

  /** Reads again if the table's columns turn out to have changed. */
  private Page read(Sql sql, String partition, Read read, Trail before) throws SQLException {
    while (true) {
      EventShape shape = catalog.known(sql);
      Trail trail = before.copy();
      Page page;
      try {
        page =
            read.isSnapshot()
                ? snapshot(sql, shape, read)
                : changes(
                    new Visit(
                        sql,
                        stream,
                        timing,
                        index,
                        surveyor,
                        new EventScanner(sql, stream, shape, catalog.decoder(shape)),
                        partition,
                        read,
                        trail));
      } catch (BraidException | SQLException e) {
        boolean outage =
            e instanceof SQLException failure && !COLUMN_UNDEFINED.equals(failure.getSQLState());
        if (outage || isCurrent(sql, shape)) {
          throw e;
        }
        continue;
      }
      if (page.events().isEmpty() || isCurrent(sql, shape)) {
        return remember(partition, trail, page, shape.schema());
      }
    }
  }

  /**
   * Whether events that were just read were this stream's, and had the shape that they were read
   * with.
   */
  private boolean isCurrent(Sql sql, EventShape shape) throws SQLException {
    StreamStatus.read(sql, stream);
    return catalog.current(sql).equals(shape);
  }

  /** Waits until the writes that came before the snapshot's timestamp have landed. */
  private Page snapshot(Sql sql, EventShape shape, Read read) throws SQLException {
    if (surveyor.recent(sql).frontier() < read.after().timestamp().epochMilli()) {
      return new Page(List.of(), null, read.after(), true, List.of(), 0);
    }
    return TableSnapshot.read(sql, shape.schema(), catalog.decoder(shape), read);
  }

  private Page changes(Visit visit) throws SQLException {
    Cursor after = visit.read().after();
    int look = looksAsked.get();
    Survey survey = surveyor.recent(visit.sql());
    if (survey.topology().find(visit.partition()) == null && visit.trail().schema == null) {
      survey = surveyor.fresh(visit.sql()); // Another member of the group may have seen it first.
    }
    Bookmark at = Bookmark.of(after);
    long reached = Math.max(at.head().done(), stream.created().epochMilli());
    if (!after.isDrained() && reached < timing.expired(survey.now())) {
      throw visit.expired(reached, survey.now());
    }
    if (at.rereading() == null) {
      long partitions = Math.min(trails.size() + 1, survey.topology().partitions().size());
      at = Audit.ifDue(visit, survey, at, partitions, look);
    }
    if (at.rereading() != null) {
      return new Stragglers(visit).next(at, at.rereading());
    }
    if (after.isDrained()) {
      return new Page(
          List.of(),
          null,
          at.ledger().isEmpty() ? after.ended() : at.in(after),
          true,
          List.of(),
          0);
    }
    if (at.ledger().isEmpty()) {
      visit.trail().auditedAt = survey.now(); // What is about to be read needs no audit yet.
    }
    return new Advance(visit, survey, at).next();
  }

  private Page remember(String partition, Trail trail, Page page, TableSchema schema) {
    boolean changed = trail.schema != null && !trail.schema.equals(schema);
    trail.schema = schema;
    if (page.next().phase() != Cursor.Phase.ENDED) {
      long floor =
          partition.equals(Partition.SNAPSHOT)
              ? Long.MAX_VALUE
              : Bookmark.of(page.next()).ledger().floor();
      trail.delivered.add(page.events(), floor, FINGERPRINTS / (trails.size() + 1));
      trails.put(new Point(partition, page.next()), trail);
    }
    return changed
        ? new Page(page.events(), page.cursors(), page.next(), page.caughtUp(), List.of(schema), 0)
        : page;
  }

  /** Room for a page of the region servers' own. See {@link Trail}. */
  @Override
  public int pageBytes() {
    return 16 << 20;
  }

  @Override
  public Duration pollInterval(int partitions) {
    return Duration.ofMillis(timing.pace(partitions));
  }

  @Override
  public void lookForLate() {
    surveyor.hurry();
    looksAsked.incrementAndGet();
  }

  /** Phoenix keeps changes for its max lookback, whoever needs them. */
  @Override
  public void hold(String group, @Nullable Hlc after) {}

  @Override
  public void requireResumable() {
    if (!timing.knowsLookback()) {
      throw new BraidException(
          "Braid cannot tell whether changes of "
              + stream.cdc()
              + " have expired, because it does not know the cluster's max lookback,"
              + " so it will not run a group or resume from a position. Give SourceSettings.withMaxLookback (or the command's --max-lookback) the cluster's "
              + Timing.LOOKBACK_PROPERTY
              + ", or set that property in the Phoenix client's hbase-site.xml.");
    }
  }
}
