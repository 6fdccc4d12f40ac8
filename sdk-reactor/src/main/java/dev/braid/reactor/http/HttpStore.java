package dev.braid.reactor.http;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.wire.SourceCall;
import dev.braid.core.wire.StoreWire;
import dev.braid.core.wire.Wire;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The groups in a server's database. */
record HttpStore(Link link) implements CheckpointStore {
  @Override
  public @Nullable Entry load(Key key) throws SQLException {
    return entry(link.call(SourceCall.LOAD, out -> StoreWire.putKey(key, out)));
  }

  @Override
  public @Nullable Entry swap(Key key, @Nullable String expectedVersion, Entry next)
      throws SQLException {
    return entry(
        link.call(
            SourceCall.SWAP,
            out -> {
              StoreWire.putKey(key, out);
              Wire.putOptional(expectedVersion, out::putText, out);
              StoreWire.putEntry(next, out);
            }));
  }

  @Override
  public void delete(Key key) throws SQLException {
    link.call(SourceCall.DELETE, out -> StoreWire.putKey(key, out));
  }

  @Override
  public List<String> groups(String stream) throws SQLException {
    ByteCursor reply = link.call(SourceCall.GROUPS, out -> out.putText(stream));
    return Wire.reply(() -> Wire.list(reply::text, reply));
  }

  private static @Nullable Entry entry(ByteCursor reply) {
    return Wire.<@Nullable Entry>reply(() -> Wire.optional(() -> StoreWire.entry(reply), reply));
  }
}
