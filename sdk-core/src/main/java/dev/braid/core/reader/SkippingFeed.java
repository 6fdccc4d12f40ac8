package dev.braid.core.reader;

import dev.braid.core.ChangesExpiredException;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A feed that goes on from the oldest retained change after a gap, and reports the gap. */
public record SkippingFeed(Feed feed, Consumer<ChangesExpiredException> onGap) implements Feed {
  @Override
  public Page read(Read read) throws SQLException {
    try {
      return feed.read(read);
    } catch (ChangesExpiredException gap) {
      Cursor earliest = feed.earliest();
      // A snapshot with a hole would pass for the whole table.
      if (read.isSnapshot() || earliest.compareTo(read.after()) <= 0) {
        throw gap;
      }
      onGap.accept(gap);
      return new Page(List.of(), null, earliest, false, List.of(), 0);
    }
  }

  @Override
  public List<TableName> tables() throws SQLException {
    return feed.tables();
  }

  @Override
  public TableName name() {
    return feed.name();
  }

  @Override
  public String identity() {
    return feed.identity();
  }

  @Override
  public boolean isCommitOrdered() {
    return feed.isCommitOrdered();
  }

  @Override
  public boolean hasWholeCommits() {
    return feed.hasWholeCommits();
  }

  @Override
  public Hlc now() throws SQLException {
    return feed.now();
  }

  @Override
  public Cursor earliest() throws SQLException {
    return feed.earliest();
  }

  @Override
  public Topology topology() throws SQLException {
    return feed.topology();
  }

  @Override
  public List<TableSchema> schemas() throws SQLException {
    return feed.schemas();
  }

  @Override
  public List<TableSchema> knownSchemas() throws SQLException {
    return feed.knownSchemas();
  }

  @Override
  public @Nullable Runnable watch(Runnable listener, boolean anyCommit) {
    return feed.watch(listener, anyCommit);
  }

  @Override
  public int pageBytes() {
    return feed.pageBytes();
  }

  @Override
  public Duration pollInterval(int partitions) {
    return feed.pollInterval(partitions);
  }

  @Override
  public void lookForLate() {
    feed.lookForLate();
  }

  @Override
  public void hold(String group, @Nullable Hlc after) throws SQLException {
    feed.hold(group, after);
  }

  @Override
  public void requireResumable() {
    feed.requireResumable();
  }
}
