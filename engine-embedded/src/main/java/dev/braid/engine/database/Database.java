package dev.braid.engine.database;

import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.capture.Captures;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Store;
import dev.braid.engine.table.Table;
import dev.braid.engine.view.Views;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A handle on a database. All handles of one URL in a JVM share one engine. Thread-safe. */
public final class Database implements AutoCloseable {
  private final Engine engine;

  /** Whether it is a handle of the engine's own, which does not keep it open. */
  private final boolean own;

  private final AtomicBoolean closed = new AtomicBoolean();

  private Database(String url, @Nullable Clock clock) {
    Engine owner = Engines.owning(url);
    own = owner != null;
    engine = owner != null ? owner : Engines.acquire(DatabaseUrl.parse(url), clock);
  }

  /**
   * Opens {@code jdbc:braid:mem:NAME} or {@code jdbc:braid:file:DIR}, and creates it if it is
   * missing.
   */
  public static Database open(String url) {
    return new Database(url, null);
  }

  /** Opens a database that is not open yet, with a clock that all later handles share. */
  public static Database open(String url, Clock clock) {
    return new Database(url, clock);
  }

  /** Discards a {@code mem} database. Handles that are still open fail from then on. */
  public static void drop(String url) {
    DatabaseUrl location = DatabaseUrl.parse(url);
    if (location.directory() != null) {
      throw ErrorCode.NOT_SUPPORTED.exception(
          "Only a mem database can be dropped. Close "
              + location.url()
              + ", and delete its directory.");
    }
    Engines.drop(location);
  }

  /** The URL, spelled as for every handle on this database. */
  public String url() {
    return own ? engine.ownUrl : engine.location.url();
  }

  public Clock clock() {
    return engine.timeline.clock();
  }

  public Catalog catalog() {
    return engine().timeline.catalog();
  }

  /** At or after every commit so far, and before every later one. */
  public Hlc resolved() {
    return engine().timeline.now().resolved();
  }

  public Definitions definitions() {
    return new Definitions(engine());
  }

  public StreamDefinitions streams() {
    return new StreamDefinitions(engine());
  }

  public Views views() {
    return engine().views;
  }

  public Transaction begin() {
    return engine().committer.begin();
  }

  /**
   * Runs a statement and commits it. After a conflict it runs once more, with other writers held
   * off.
   */
  public <T> T autoCommit(Function<Transaction, T> statement) {
    return engine().committer.autoCommit(statement);
  }

  /**
   * Has a listener told of each commit to a table. Returns what ends that, or null for no table.
   */
  public @Nullable Runnable watch(TableName name, Runnable listener) {
    Table table = catalog().findTable(name);
    return table == null ? null : engine.timeline.watchers().add(table.id(), listener);
  }

  public CaptureReader changes(Capture capture) {
    return engine().captures.of(capture);
  }

  /** See {@link Captures#history}. */
  public ChangeScan history(Table table, @Nullable Cursor after) {
    return engine().captures.history(table, after);
  }

  /** Splits at the values of the leading key columns. */
  public void split(TableName table, List<? extends @Nullable Object> key) {
    engine().partitioner.split(table, key);
  }

  /** Merges the neighbouring partitions that hold two keys. */
  public void merge(
      TableName table,
      List<? extends @Nullable Object> first,
      List<? extends @Nullable Object> second) {
    engine().partitioner.merge(table, first, second);
  }

  /**
   * Removes expired rows and unneeded partitions, and applies retention and the compaction of
   * streams, now.
   */
  public void compact(TableName name) {
    Table table = catalog().table(name);
    engine.rows.expire(table);
    catalog().capturesOf(table).forEach(capture -> changes(capture).trim());
    engine.retention.apply(table, true);
    engine.pruner.prune(catalog().current(table));
  }

  /**
   * Copies the database, with every commit so far, into a new directory.
   *
   * @param place a name in the database's folder {@code backups}, or a path
   * @param anywhere whether it may be a path
   */
  public void backUp(String place, boolean anywhere) {
    Path target = engine().location.backup(place, anywhere);
    engine.committer.alone(engine.timeline::mark);
    engine.store.backUp(target);
  }

  private Engine engine() {
    if (closed.get()) {
      throw Store.closedFailure();
    }
    return engine;
  }

  /**
   * The last handle on a file database closes it, and scans that are still open fail from then on.
   */
  @Override
  public void close() {
    if (!closed.getAndSet(true) && !own) {
      Engines.release(engine.location, engine);
    }
  }
}
