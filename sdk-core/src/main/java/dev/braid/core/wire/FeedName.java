package dev.braid.core.wire;

import dev.braid.core.Scope;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.TableName;
import java.util.Set;

/** Names a feed in each call, so that a server need remember nothing and can restart. */
public record FeedName(TableName stream, Set<Scope> scopes, String identity) {
  public void write(ByteSink out) {
    Wire.putName(stream, out);
    Wire.putAll(scopes, scope -> out.putText(scope.name()), out);
    out.putText(identity);
  }

  public static FeedName read(ByteCursor in) {
    return new FeedName(
        Wire.name(in), Set.copyOf(Wire.list(() -> Scope.valueOf(in.text()), in)), in.text());
  }
}
