package dev.braid.test;

import dev.braid.core.StreamReplacedException;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.sql.cdc.Queries;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.sql.engine.EngineDialect;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;

/** Follows one stream of the engine, and keeps its tables in the {@link Mirror}. */
final class MirroredStream {

  private final Feed feed;

  private final MirroredIndex index;
  private final MirroredLineage lineage;
  private TableSchema schema;
  private Cursor cursor;

  MirroredStream(DataSource engine, Feed feed, ClusterState cluster, Sql mirror)
      throws SQLException {

    this.feed = feed;
    StreamName name;
    try (Sql sql = Sql.open(engine)) {
      StreamName own =
          new EngineDialect(new Queries(engine))
              .streams(sql).stream()
                  .filter(stream -> stream.identity().equals(feed.identity()))
                  .findAny()
                  .orElseThrow();
      long created = own.created().epochMilli() + cluster.offset;
      // The engine's creation time tells namesakes apart, as it is never the same twice.
      String identity =
          "phoenix/cdc/stream/"
              + own.table()
              + "/"
              + own.cdc().name()
              + "/"
              + created
              + "/"
              + own.created().value();
      name = new StreamName(identity, own.cdc(), own.table(), Hlc.startOf(created));
      schema = EngineDialect.schema(sql, own);
    }
    cursor = feed.earliest();
    index = new MirroredIndex(name.cdc(), schema, cluster, mirror);
    lineage = new MirroredLineage(name, cluster);
    SystemTables.catalog(mirror, schema);
  }

  /** Takes in what has happened, and tells whether the stream still exists. */
  boolean follow(Sql mirror) throws SQLException {
    try {
      Page page;
      do {
        page =
            feed.read(
                new Read(
                    Map.of(Partition.ALL, Partition.unbounded(Partition.ALL)),
                    cursor,
                    Hlc.MAX,
                    1 << 22));
        page.events().forEach(index::add);
        cursor = page.next();
        for (TableSchema changed : page.schemaChanges()) {
          if (changed.version() > schema.version()) {
            schema = changed;
            SystemTables.catalog(mirror, schema);
          }
        }
      } while (!page.caughtUp());
      index.publish(mirror, schema);
      lineage.publish(mirror, feed.topology());
      return true;
    } catch (StreamReplacedException dropped) {
      index.drop(mirror);
      lineage.disable(mirror);
      return false;
    }
  }

  void expire(long upTo) {
    index.expire(upTo);
  }
}
