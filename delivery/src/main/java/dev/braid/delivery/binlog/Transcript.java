package dev.braid.delivery.binlog;

import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Origin;
import dev.braid.core.Position;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.core.transaction.Assembler;
import dev.braid.core.transaction.Commit;
import dev.braid.delivery.binlog.event.Encoder;
import dev.braid.delivery.binlog.file.Appender;
import dev.braid.delivery.binlog.file.BinlogFiles;
import dev.braid.delivery.binlog.file.Rotation;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a stream's batches into a binlog's files, for one shift. Not thread-safe.
 *
 * <p>A new binlog begins with the tables and their rows as they were at its start, so that a copy
 * needs nothing else. Those rows take as many transactions as they have batches, and are published
 * together.
 */
final class Transcript implements Closeable {
  private final Appender appender;
  private final Encoder encoder;
  private final Hlc start;
  private final Assembler assembler = new Assembler();
  private final Queue<TableSchema> schemaChanges =
      new PriorityQueue<>(Comparator.comparing(TableSchema::since));
  private final Collection<TableSchema> unannounced;
  private boolean begun;
  private Hlc resolved = Hlc.MIN;

  /**
   * Goes on from a position.
   *
   * @param history every version of the stream's tables, oldest first
   * @param over says that writing is to end, which it does with a {@link CancellationException}
   */
  Transcript(
      BinlogFiles files,
      Rotation rotation,
      Position from,
      List<TableSchema> history,
      boolean unfitAsNull,
      BooleanSupplier over)
      throws IOException {
    start = from.timestamp();
    begun = files.tip() != null;
    Map<TableName, TableSchema> tables = new LinkedHashMap<>();
    for (TableSchema schema : history) {
      if (schema.since().compareTo(start) <= 0) {
        tables.compute(schema.table(), (name, older) -> schema.isDropped() ? null : schema);
      }
    }
    unannounced = new ArrayList<>(begun ? List.of() : tables.values());
    appender = new Appender(files, from, rotation);
    encoder =
        new Encoder(
            begun ? tables.values() : List.of(),
            unfitAsNull,
            event -> {
              if (over.getAsBoolean()) {
                throw new CancellationException();
              }
              appender.add(event);
            });
  }

  /**
   * Writes all that a batch completes. If that is refused or cut short, what came before it is
   * published.
   */
  void add(ChangeBatch batch) throws IOException {
    try {
      write(batch);
    } catch (BraidException | CancellationException e) {
      if (begun) {
        appender.publish();
      }
      throw e;
    }
  }

  private void write(ChangeBatch batch) throws IOException {
    for (TableSchema table : unannounced) {
      define(table, start);
    }
    unannounced.clear();
    if (!batch.events().isEmpty() && batch.events().get(0).origin() == Origin.SNAPSHOT) {
      commit(batch, start);
    } else {
      assembler.add(batch.events());
    }
    schemaChanges.addAll(batch.schemaChanges());
    resolved = batch.resolved();
    if (!begun && resolved.compareTo(start) >= 0) {
      appender.publish();
      begun = true;
    }
    for (Commit commit : assembler.release(resolved)) {
      defineUpTo(commit.timestamp());
      commit(commit, commit.timestamp());
    }
    defineUpTo(resolved);
  }

  private void defineUpTo(Hlc timestamp) throws IOException {
    while (!schemaChanges.isEmpty() && schemaChanges.element().since().compareTo(timestamp) <= 0) {
      TableSchema schema = schemaChanges.remove();
      define(schema, schema.since());
    }
  }

  private void define(TableSchema schema, Hlc timestamp) throws IOException {
    appender.rotateIfDue(timestamp);
    encoder.define(schema, timestamp);
    appender.endGroup(timestamp);
  }

  private void commit(Iterable<ChangeEvent> changes, Hlc timestamp) throws IOException {
    appender.rotateIfDue(timestamp);
    encoder.commit(changes, timestamp);
    appender.endGroup(timestamp);
  }

  /**
   * Makes what is written durable, and gives the timestamp up to which that is all; null while the
   * binlog has not begun.
   */
  @Nullable Hlc publish() throws IOException {
    if (!begun) {
      return null;
    }
    appender.rotateIfDue(resolved);
    appender.publish();
    return resolved;
  }

  @Override
  public void close() throws IOException {
    appender.close();
  }
}
