package dev.braid.engine.database;

import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.Cdc;
import dev.braid.engine.changelog.CdcReader;
import java.time.Clock;
import java.util.function.Function;
import dev.braid.core.time.Hlc;
import dev.braid.engine.changelog.Hold;
import java.util.List;
import org.jspecify.annotations.Nullable;
import dev.braid.core.schema.TableName;
import dev.braid.engine.commit.Transaction;
/** A handle on a database. All handles of one URL in a JVM share one engine. Thread-safe. */
public final class Database implements AutoCloseable {
  private Database() {}
  public static Database open(String url) { throw new UnsupportedOperationException(); }
  /** Opens a database that is not open yet, with a clock that all later handles share. */
  public static Database open(String url, Clock clock) { throw new UnsupportedOperationException(); }
  /** Discards a {@code mem} database. Handles that are still open fail from then on. */
  public static void drop(String url) { throw new UnsupportedOperationException(); }
  public Clock clock() { throw new UnsupportedOperationException(); }
  public Catalog catalog() { throw new UnsupportedOperationException(); }
  /** At or after every commit so far, and before every later one. */
  public Hlc resolved() { throw new UnsupportedOperationException(); }
  public Definitions definitions() { throw new UnsupportedOperationException(); }
  public Transaction begin() { throw new UnsupportedOperationException(); }
  /** Runs a statement and commits it. After a conflict it runs once more, with other writers held off. */
  public <T> T autoCommit(Function<Transaction, T> statement) { throw new UnsupportedOperationException(); }
  public CdcReader changes(Cdc cdc) { throw new UnsupportedOperationException(); }
  /** Keeps a stream's changes after a timestamp for a holder, or with null lets go. */
  public void hold(Cdc cdc, String holder, @Nullable Hlc after) { throw new UnsupportedOperationException(); }
  public List<Hold> holds(Cdc cdc) { throw new UnsupportedOperationException(); }
  /** Splits at the values of the leading key columns. */
  public void split(TableName table, List<? extends @Nullable Object> key) { throw new UnsupportedOperationException(); }
  /** Merges the neighbouring partitions that hold two keys. */
  public void merge(TableName table, List<? extends @Nullable Object> first, List<? extends @Nullable Object> second) { throw new UnsupportedOperationException(); }
  /** Applies retention now. */
  public void compact(TableName table) { throw new UnsupportedOperationException(); }
  @Override public void close() {}
}
