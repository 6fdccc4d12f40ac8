package dev.braid.engine.timeline;

import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.CatalogRecords;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.table.Table;
import dev.braid.engine.table.TableRecords;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** One write in the making. What it changes in memory waits until the write is durable. */
public final class Step {
  private final Timeline timeline;
  private final Batch batch;
  final List<Runnable> effects = new ArrayList<>();
  final Set<Integer> touched = new HashSet<>();
  final Set<Integer> edited = new HashSet<>();
  private Catalog catalog;
  private long lsn;

  Step(Timeline timeline, Batch batch, Catalog catalog, long lsn) {
    this.timeline = timeline;
    this.batch = batch;
    this.catalog = catalog;
    this.lsn = lsn;
  }

  public Batch batch() {
    return batch;
  }

  /** A timestamp after every one that was issued or called resolved. */
  public long nextTimestamp() {
    return timeline.issue(false);
  }

  /** Like {@link #nextTimestamp}, and the first of its millisecond. */
  public long nextMillisecond() {
    return timeline.issue(true);
  }

  /** A timestamp in a new millisecond that another database is most unlikely to issue too. */
  public long nextRareTimestamp() {
    return timeline.skip(nextMillisecond() + ThreadLocalRandom.current().nextInt(1 << 19));
  }

  /** The timestamp by which a commit judges which rows have expired. */
  public long expiryTime(long commit) {
    return timeline.expiryTime(commit);
  }

  /** The catalog as this write has left it so far. */
  public Catalog catalog() {
    return catalog;
  }

  /** Adds a table to the catalog, or replaces it there. The caller saves it. */
  public void put(Table table) {
    catalog = catalog.with(table);
    touch(table);
  }

  /** Stores a table, all but its partitions, and puts it in the catalog. */
  public void save(Table table) {
    TableRecords.save(table, batch);
    put(table);
  }

  public void remove(Table table) {
    catalog = catalog.without(table);
    touch(table);
  }

  public void save(Capture stream) {
    CatalogRecords.save(stream, batch);
    catalog = catalog.withStream(stream.name(), stream);
    touched.add(stream.id());
  }

  public void remove(Capture stream) {
    CatalogRecords.delete(stream, batch);
    catalog = catalog.withStream(stream.name(), null);
    touched.add(stream.id());
  }

  public void save(StreamingView view) {
    CatalogRecords.save(view, batch);
    catalog = catalog.withView(view.name(), view);
  }

  public void remove(StreamingView view) {
    CatalogRecords.delete(view, batch);
    catalog = catalog.withView(view.name(), null);
  }

  /**
   * Says that its rows may have changed. With no event, that is nothing to watchers of any table.
   */
  public void edit(Table table) {
    edited.add(table.id());
  }

  /** Has the table's watchers told, and those of any table. */
  public void touch(Table table) {
    touched.add(table.id());
  }

  /** The last lsn that an event was given. */
  public long lsn() {
    return lsn;
  }

  public void lsn(long last) {
    lsn = last;
  }

  public void whenDurable(Runnable effect) {
    effects.add(effect);
  }
}
