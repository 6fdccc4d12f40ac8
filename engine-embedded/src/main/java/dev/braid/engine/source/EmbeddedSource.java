package dev.braid.engine.source;

import com.google.common.collect.Iterables;
import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.feed.CaptureFeed;
import dev.braid.engine.table.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** A handle on a database, as the SDK sees it. */
final class EmbeddedSource implements ChangeSource {
  private final Database database;
  private final CheckpointStore checkpoints;

  EmbeddedSource(Database database) {
    this.database = database;
    this.checkpoints = new EmbeddedStore(database);
  }

  @Override
  public Feed open(TableName stream, Set<Scope> scopes) {
    Catalog catalog = catalog();
    Capture capture = catalog.findCapture(stream);
    if (capture != null) {
      try {
        return new CaptureFeed(database, capture, scopes);
      } catch (EngineException e) {
        throw new StreamReplacedException(stream, capture.identity());
      }
    }
    Table table = catalog.findTable(stream);
    if (table == null) {
      throw UnknownStreamException.among(stream, streams());
    }
    Capture own = Iterables.getFirst(catalog.capturesOf(table), null);
    throw UnknownStreamException.table(stream, own == null ? null : own.name());
  }

  @Override
  public List<TableName> streams() {
    return catalog().captures().stream()
        .map(Capture::name)
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }

  private Catalog catalog() {
    try {
      return database.catalog();
    } catch (EngineException e) {
      throw new BraidException(e.getMessage(), e);
    }
  }

  @Override
  public CheckpointStore checkpoints() {
    return checkpoints;
  }

  @Override
  public void close() {
    database.close();
  }
}
