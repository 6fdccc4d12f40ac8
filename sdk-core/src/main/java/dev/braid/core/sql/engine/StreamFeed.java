package dev.braid.core.sql.engine;

import static java.util.Objects.requireNonNull;

import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Topology;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.sql.cdc.Queries;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.time.Hlc;
import dev.braid.core.wire.FeedName;
import dev.braid.core.wire.Packet;
import dev.braid.core.wire.SourceCall;
import dev.braid.core.wire.Wire;
import dev.braid.core.wire.WireFeed;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A change stream of the engine, or its whole database, read with {@link FeedCalls}. */
final class StreamFeed extends WireFeed {
  private final Queries queries;
  private final StreamName stream;

  StreamFeed(Sql sql, Queries queries, StreamName stream, Set<Scope> scopes) throws SQLException {
    this(sql, queries, stream, new FeedName(stream.cdc(), Set.copyOf(scopes), stream.identity()));
  }

  private StreamFeed(Sql sql, Queries queries, StreamName stream, FeedName name)
      throws SQLException {
    super(name, Wire.flag(fetch(sql, name, FeedCalls.call(name, SourceCall.OPEN))));
    this.queries = queries;
    this.stream = stream;
  }

  private static ByteCursor fetch(Sql sql, FeedName name, ByteSink call) throws SQLException {
    return FeedCalls.answerIn(
        requireNonNull(
            sql.first("FETCH CHANGES ?", row -> row.getBytes(1), (Object) call.toArray())),
        name);
  }

  private ByteCursor fetch(ByteSink call) throws SQLException {
    return queries.run(stream, sql -> fetch(sql, name, call));
  }

  @Override
  protected ByteCursor ask(SourceCall call) throws SQLException {
    return fetch(FeedCalls.call(name, call));
  }

  @Override
  public Topology topology() throws SQLException {
    return new Topology(
        Packet.read(ask(SourceCall.TOPOLOGY), known -> List.of(), Packet::partitions));
  }

  @Override
  public Page read(Read read) throws SQLException {
    ByteSink call = FeedCalls.call(name, SourceCall.READ);
    FeedCalls.putRead(read, call);
    Function<ByteCursor, Page> reader = endRead(call);
    return reader.apply(fetch(call));
  }

  @Override
  public void hold(String group, @Nullable Hlc after) throws SQLException {
    now(); // A namesake's changes are not to be held.
    queries.run(
        stream,
        sql -> {
          EngineDialect.hold(sql, "ALTER CHANGE STREAM " + stream.cdc().sql(), group, after);
          return true;
        });
  }
}
