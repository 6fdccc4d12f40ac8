package dev.braid.reactor.http;

import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.core.wire.FeedName;
import dev.braid.core.wire.SourceCall;
import dev.braid.core.wire.Wire;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** A server's database. The server keeps nothing for it, so a restart is only an outage. */
final class HttpSource implements ChangeSource {
  private final Link link;
  private final Wakeups wakeups;

  HttpSource(Link link) {
    this.link = link;
    this.wakeups = new Wakeups(link.server());
  }

  @Override
  public Feed open(TableName stream, Set<Scope> scopes) throws SQLException {
    ByteCursor reply = link.call(SourceCall.OPEN, new FeedName(stream, scopes, "")::write);
    return new HttpFeed(link, wakeups, reply);
  }

  @Override
  public List<TableName> streams() throws SQLException {
    ByteCursor reply = link.call(SourceCall.STREAMS, out -> {});
    return Wire.list(() -> Wire.name(reply), reply);
  }

  @Override
  public CheckpointStore checkpoints() {
    return new HttpStore(link);
  }

  @Override
  public void close() {
    wakeups.close();
  }
}
